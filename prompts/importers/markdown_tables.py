"""The rows of the tables in a Markdown file."""

import html
import re
import textwrap
from pathlib import Path

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode as Node

from prompts import markdown
from prompts.importers.tables import TableFormat, TableRow, no_header, under_header
from sandbox.errors import BadInput

DIVIDER = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[-|:\s]*")
"""The line under a header, as in `|---|---|`."""
_ONE_LINE = "Give each row one line, right below the last, with <br> for a break inside a cell."


def markdown_tables(
    text: str, path: Path, layout: TableFormat, notes: list[str]
) -> tuple[list[TableRow], str]:
    """Also gives the text with those tables' lines left empty."""
    lines = textwrap.dedent(text).split("\n")
    rows, others, in_blocks = list[TableRow](), [], set[int]()
    # With no empty line between, Markdown runs a table into the text above and below it.
    alone = [line if re.search(r"\||```|~~~|<!--|-->", line) else "" for line in lines]
    for node in Node(markdown.block_tokens("\n".join(alone))).walk():
        if node.type not in ("table", "fence", "html_block") or node.map is None:
            continue
        in_blocks.update(span := range(*node.map))
        if node.type == "table":
            [(where, header), *body] = [_row(row, lines, path) for row in _rows(node)]
            if layout.is_header(header):
                last, below = lines[span.stop - 1].rstrip(), "".join(lines[span.stop :][:1]).strip()
                if below and lines[span.start].rstrip().endswith("|") and not last.endswith("|"):
                    raise BadInput(f"{path}, line {span.stop}: this row does not end. {_ONE_LINE}")
                rows += under_header(header, [_whole(*row, len(header)) for row in body])
                lines[span.start : span.stop] = [""] * len(span)
            else:
                others.append((where, header))
    for where, header in others if rows else ():
        if any(layout.field_of(name) in group for name in header for group in layout.needs):
            raise no_header(where, layout, " | ".join(header))
        notes.append(f"{where}: this table has no {layout.rows}, and is passed over.")
    for at, line in enumerate(lines if rows else ()):
        if at not in in_blocks and re.match(r"\s*\|.*\|", line):
            raise BadInput(f"{path}, line {at + 1}: this row is outside its table. {_ONE_LINE}")
    return rows, "\n".join(lines) if rows else text


def _rows(table: Node) -> list[Node]:
    return [row for part in table.children for row in part.children]


def _row(row: Node, lines: list[str], path: Path) -> tuple[str, list[str]]:
    """With any cells beyond the header's, which Markdown drops without a word."""
    at = row.map[0] if row.map else 0
    cells = [cell.children[0].content for cell in row.children]
    written = escapedSplit(lines[at].strip("> \t").removeprefix("|"))
    cells += [cell for cell in written[len(cells) :] if cell.strip()]
    return f"{path}, line {at + 1}", [_text(cell) for cell in cells]


def _text(cell: str) -> str:
    broken = re.sub(r"(?i)<br ?/?>|</?[uo]l>|</?li>", "\n", cell)
    return re.sub(r"&(?:\w+|#\w+);", lambda found: html.unescape(found[0]), broken).strip()


def _whole(where: str, cells: list[str], width: int) -> tuple[str, list[str]]:
    if len(cells) > width:
        raise BadInput(
            f"{where}: has {len(cells)} cells, but the header has {width}. "
            r"Write \| for a | inside a cell."
        )
    return where, cells
