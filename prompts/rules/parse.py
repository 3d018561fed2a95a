"""The rules in one Markdown file."""

import bisect
import datetime
import functools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from markdown_it.tree import SyntaxTreeNode as Node

from prompts import markdown
from prompts.rules.reader import MEMORY_INDEX
from prompts.rules.reading import Section, describes, force, is_entry, section
from prompts.rules.rule import Rule, one_line
from prompts.rules.weighing import is_rule
from prompts.rules.weights import counts

_OPENS_WITH_FIELD = re.compile(r"[\w#-]+:|#.*\n\w+:")
_DATE = r"(\d{4})[-/.‑–](\d\d?)[-/.‑–](\d\d?)"
_EARNED = re.compile(
    rf"(?i)\b(?:earned|learned|learnt|acquise?|apprise?)(?: on| le)?\W{{1,6}}{_DATE}"
)
_DATED = re.compile(rf"\W*{_DATE}")
_WHY = re.compile(
    r"(?im)^[ \t>#*_-]*(?:why|how to apply|pourquoi|comment l.appliquer)\b[ *_]*(:|$)"
)
_REASON = re.compile(r"(?i)\W*(?:why|reason|because|e\.g\.|(?:for )?example|exception|pourquoi)\b")
_SENTENCE_END = re.compile(r"[.!)][^\w.!)]*$")
_INDEX_LINE = re.compile(r"\[[^]]*\]\([^)]*\.md\)")
# A lone tag such as <important> would make CommonMark read the lines below it as HTML.
_TAG = re.compile(r"(?m)^([ \t]*)</?(?!pre|code|script|style)[A-Za-z][\w-]*(?: [^<>\n]*)?>[ \t]*$")
_POINTS_BELOW = re.compile(
    r"(?i)\b(?:rules|steps|guidelines|conventions|règles|étapes|consignes)\b"
)
_SCOPE = re.compile(r"(?m)^(?:paths|globs|applyTo):(.*(?:\n[ \t-].*)*)")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^\s,\"'\[\]{}])+")
_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")


@dataclass
class _Block:
    """A paragraph, a list item, a heading or a table's row, with the items that hang from it."""

    kind: str
    line: int
    end: int
    text: str
    level: int = 0
    items: list["_Block"] = field(default_factory=list)
    code: str = ""
    columns: tuple[str, ...] = ()

    @property
    def leads_in(self) -> bool:
        return self.text.rstrip("*_ ").endswith(":")

    @property
    def whole(self) -> str:
        parts = [item.whole for item in self.items]
        parts[:-1] = [part if re.search(r"[.!?;,]$", part) else f"{part};" for part in parts[:-1]]
        return one_line(" ".join([self.text, *parts]))


def parse(text: str, file: str) -> list[Rule]:
    """Every passage outside code, in order. Those that read as rules are `counted`."""
    return [replace(rule, counted=counts(rule)) for rule in by_word_lists(text, file)]


def by_word_lists(text: str, file: str) -> list[Rule]:
    """The passages, before the fitted weights have their say."""
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    header, body = markdown.split_front_matter(text)
    if not _OPENS_WITH_FIELD.match(header):
        # The two lines of dashes only set a passage apart.
        header, body = "", text
    body = "\n" * (text.count("\n") - body.count("\n")) + body
    name = posixpath.basename(file)
    if name.startswith(("feedback_", "feedback-")) or markdown.field(header, "type") == "feedback":
        return list(_memory(body, header, file))
    rules = list(_passages(_read(body), file, _globs(header), text.rstrip().count("\n") + 1))
    rules = [rule for rule in rules if not (name == MEMORY_INDEX and _INDEX_LINE.match(rule.text))]
    return [replace(rule, counted=is_rule(rule)) for rule in rules]


def _globs(header: str) -> tuple[str, ...]:
    """Unquoted globs are no YAML, yet agents take them."""
    found = _SCOPE.search(header)
    return tuple(_GLOB.findall(re.sub(r"(?m)^\s*- |\s#.*", " ", found[1]))) if found else ()


def _memory(body: str, header: str, file: str) -> Iterator[Rule]:
    """One rule, however long: what stands before the reasons, or else the description."""
    blocks, description = _read(body), markdown.field(header, "description")
    statement = _read(_WHY.split(body)[0])
    statement = [block for block in statement if block.kind != "heading"] or statement
    if text := statement[0].whole if statement else description:
        line, end = (statement[0].line, statement[0].end) if statement else (1, 0)
        whole = " ".join(block.whole for block in blocks)
        aliases = description, whole, " ".join(block.whole for block in statement)
        dates = [_EARNED.search(whole), re.search(_DATE, f"{whole} {header}")]
        date = _date(next(filter(None, dates), None))
        yield Rule(file, line, end, text, date, memory=True, aliases=tuple(filter(None, aliases)))


def _read(body: str) -> list[_Block]:
    body = re.sub(r"(?m)^([ \t]*)[•◦▪‣–](?=[ \t])", r"\1-", _TAG.sub(r"\1<!-- -->", body))
    body = re.sub("(?m)^([ \t]*(?:[-*+]|#+|\\d+[.)]))[\u00a0\u202f]", r"\1 ", body)
    return _blocks(Node(markdown.block_tokens(body)).children, body.split("\n"))


def _blocks(nodes: Sequence[Node], lines: Sequence[str]) -> list[_Block]:
    blocks: list[_Block] = []
    for node in nodes:
        line, end = _span(node, lines)
        lead = blocks[-1] if blocks and blocks[-1].kind == "paragraph" else None
        lead = lead if lead and lead.leads_in and not lead.items else None
        if node.type == "heading":
            blocks.append(_Block("heading", line, end, _words(node), int(node.tag[1])))
        elif node.type == "paragraph":
            blocks += _paragraphs(node.children[0].content.split("\n"), line)
        elif node.type == "blockquote":
            blocks += _blocks(node.children, lines)
        elif node.type in _LISTS and lead:
            lead.items, lead.end = [_item(item, lines) for item in node.children], end
        elif node.type in _LISTS:
            blocks += [_item(item, lines) for item in node.children]
        elif node.type in _CODE and blocks and not blocks[-1].items:
            blocks[-1].code = blocks[-1].code or node.content
            if lead:
                lead.end = end
        elif node.type == "table":
            heads = tuple(map(_words, node.children[0].children[0].children))
            for row in (row for part in node.children[1:] for row in part.children):
                cells = " | ".join(map(_words, row.children))
                blocks.append(_Block("row", *_span(row, lines), cells, columns=heads))
    return blocks


def _paragraphs(lines: list[str], first: int) -> Iterator[_Block]:
    """Earned lines are often written one below the other, which Markdown runs together."""
    if len(lines) > 1 and re.fullmatch(r"\[![A-Z]+\]\s*", lines[0]):
        lines, first = lines[1:], first + 1
    marked = [at for at, line in enumerate(lines) if _EARNED.search(line)]
    starts = [0]
    if len(marked) > 1 and _EARNED.match(lines[0].lstrip("*_( ")):
        starts = marked
    elif len(marked) > 1:
        ends = [at + 1 for at, line in enumerate(lines) if _SENTENCE_END.search(line)]
        for mark, following in pairwise(marked):
            starts += ends[bisect.bisect(ends, mark) : bisect.bisect(ends, following)][:1]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = one_line(markdown.without_comments(" ".join(lines[start:stop])))
        yield _Block("paragraph", first + start, first + stop - 1, text)


def _item(node: Node, lines: Sequence[str]) -> _Block:
    text = " ".join(_words(part) for part in node.children if part.type in ("paragraph", "heading"))
    item = _Block("item", *_span(node, lines), re.sub(r"^\[[ xX]\] ", "", text))
    item.code = next((part.content for part in node.children if part.type in _CODE), "")
    nested = [part for part in node.children if part.type in _LISTS]
    item.items = [_item(one, lines) for part in nested for one in part.children]
    return item


def _words(node: Node) -> str:
    return one_line(markdown.without_comments("".join(c.content for c in node.children)))


def _span(node: Node, lines: Sequence[str]) -> tuple[int, int]:
    start, end = node.map or (0, 1)
    while end > start + 1 and not lines[end - 1].strip("> \t"):
        end -= 1
    return start + 1, end


def _passages(
    blocks: Sequence[_Block], file: str, paths: tuple[str, ...], last: int
) -> Iterator[Rule]:
    headings: list[_Block] = []
    ends = _section_ends(blocks)
    title = next((block for block in blocks[:1] if block.level == 1), None)
    for block in blocks:
        if block.kind == "heading":
            headings = [*(h for h in headings if h.level < block.level), block]
        # A title such as "Repository guidelines" says nothing about each section below it.
        near = [h for h in reversed(headings) if h.level > 1 or h is headings[-1]]
        kinds = [section(heading.text) for heading in near]
        # What stands below "Commands" under a heading of its own is often no command.
        kind = next((k for at, k in enumerate(kinds) if k and (k != "reference" or not at)), None)
        under = near[0].text if near and block.kind != "heading" else ""
        above = tuple(h.text for h in headings if h is not block and h is not title)
        end = ends.get(block.line, last) if block.kind == "heading" else 0
        place = Rule(file, 0, 0, "", under=under, headings=above, paths=paths, section_end=end)
        yield from _weigh(block, place, kind)


def _section_ends(blocks: Sequence[_Block]) -> dict[int, int]:
    """By the line of each heading that a later one closes."""
    ends: dict[int, int] = {}
    unclosed: list[_Block] = []
    for heading in (block for block in blocks if block.kind == "heading"):
        while unclosed and unclosed[-1].level >= heading.level:
            ends[unclosed.pop().line] = heading.line - 1
        unclosed.append(heading)
    return ends


def _weigh(block: _Block, place: Rule, kind: Section | None) -> Iterator[Rule]:
    """`place` holds what a passage has from its file, its headings and its lead-ins."""
    under = place.under
    dated = _DATED.match(block.text)
    date = _date(_EARNED.search(block.text) or dated) or _date_above(under, kind)
    rule = replace(place, line=block.line, end=block.end, text=block.text, code=block.code)
    rule = replace(rule, date=date, counted=_counts(block, kind), columns=block.columns)
    if not block.items:
        yield from [rule] if block.text else []
        return
    own = [item for item in block.items if _stands_alone(item)]
    stem = len(block.text.split()) < 3 or bool(block.leads_in and _POINTS_BELOW.search(block.text))
    said = bool(force(block.text) or _EARNED.search(block.text)) or not block.leads_in
    if rule.counted and said and not stem and len(own) < len(block.items) * 0.6:
        # Its items are its objects, reasons or examples.
        date = date or _date(_EARNED.search(block.whole))
        parts = (block.text, *(item.whole for item in block.items))
        yield replace(rule, text=block.whole, date=date, aliases=(block.text,), parts=parts)
        return
    if block.text:
        before = block.text.rpartition(". ")[0]
        counted = rule.counted and not stem and (not block.leads_in or force(before) == "strong")
        yield replace(rule, end=block.items[0].line - 1, counted=counted)
    below = section(block.text.rpartition(". ")[2]) if stem or block.leads_in else None
    if block.leads_in and not (below or stem or said) and len(block.text.split()) < 12:
        # The items complete a description, as after "Skipping this breaks:".
        kind = kind if kind == "reference" else None
    inner = replace(place, under=block.text or under, lead_ins=(*place.lead_ins, block.text))
    for item in block.items:
        yield from _weigh(item, inner, below or kind)


@functools.lru_cache(maxsize=16)
def _date_above(under: str, kind: Section | None) -> str | None:
    """The date in a heading or lead-in, which is asked for once for each item below it."""
    return _date(re.search(_DATE, under)) if kind == "earned" or _EARNED.search(under) else None


def _stands_alone(item: _Block) -> bool:
    explains = _REASON.match(item.text) or _EARNED.match(item.text.lstrip("*_( "))
    return not explains and bool(force(item.text) or _EARNED.search(item.text))


def _counts(block: _Block, kind: Section | None) -> bool:
    text, said = block.text, force(block.text)
    if block.kind == "heading":
        return said == "strong" and len(text.split()) > 2 and not re.search(r"(?i)\bthese\b", text)
    if _EARNED.search(text) or (kind == "earned" and _DATED.match(text)):
        return True
    if said == "strong":
        return True
    if block.kind == "row" or kind == "reference" or _REASON.match(text):
        return False
    if block.kind == "paragraph":
        return bool(said) and (bool(block.items) or not block.leads_in or kind is not None)
    return bool(said) or (kind is not None and not _is_catalogued(text) and not describes(text))


def _is_catalogued(text: str) -> bool:
    """Under a heading such as "Naming", `Classes: PascalCase` is a rule."""
    return is_entry(text) and not re.search(r"(?i)^[^`]+:.*(?:case\b|[<{\[]\w+)", text[:200])


def _date(found: re.Match[str] | None) -> str | None:
    try:
        return datetime.date(*map(int, found.groups())).isoformat() if found else None
    except ValueError:
        return None
