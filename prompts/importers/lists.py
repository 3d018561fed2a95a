"""Scenarios as people write them: a prompt, then its "Must do" and "Fails if it" lists.

It is read line by line, since to Markdown a label right below a list is part of the last item.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from prompts import markdown
from prompts.importers.cells import BULLET, is_flag
from prompts.importers.conversations import SPEAKER
from prompts.importers.scenarios import CRITERIA
from prompts.importers.seriousness import is_marked, unmarked
from prompts.importers.tables import IGNORE, Cells, TableFormat, TableRow
from sandbox.errors import BadInput
from sandbox.text import listed

_ONE_LINE = ("id", "title", "category", "dimension", "role", "serious", "context_query")
_OPENS = ("id", "title", "system", "history", "prompt")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_MARKED = re.compile(r"(?:[-*] (?=[^:]+:))?(\*\*|__)([^*_:]{1,60}):?\1:?(.*)")
_LABEL = re.compile(
    r"(?:[-*] )?([^\W\d][\w -]{0,40})(?::(?:\s(.*))?|\.{3}|…)?|(What happened) (.*)"
)
_CODE = r"(?:(?i:case|scenario|task|test) )?([A-Za-z]{0,4}-?\d+(?:\.\d+)*[a-z]?)"
_TITLE = re.compile(rf"{_CODE}(?:[.:)]?\s+(?:[-–—·|]\s+)?(.*)|[.:)]?)")
_BARE_TITLE = re.compile(rf"(?=[A-Za-z]){_CODE}(?:(?:[.:]| [-–—·]) [^.?!]{{1,60}})?")
_ASKS = re.compile(r"[^:]{1,40} (?:asks|says|writes):")
_RULE = re.compile(r"([-*_=])\1{2,}")
_FENCE = re.compile(r"`{3,}|~{3,}")
_NO_HEADING = 7
_MOST_CONTEXT_LINES = 3


@dataclass
class _Part:
    """A heading, a label with what stands under it, or a passage that has neither."""

    line: int
    name: str = ""
    known: str | None = None
    """The field that its label stands for."""
    lines: list[str] = field(default_factory=list)
    level: int = 0
    """Of a heading."""
    after_gap: bool = False
    is_item: bool = False
    """Its label stands in a list."""

    @property
    def text(self) -> str:
        text = textwrap.dedent("\n".join(self.lines)).strip()
        if all(line.startswith(">") for line in text.split("\n") if line):
            text = re.sub(r"(?m)^> ?", "", text)
        return markdown.unfenced(text).strip()


@dataclass
class _Section:
    heading: _Part | None
    parts: list[_Part] = field(default_factory=list)
    has_criteria: bool = False

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else _NO_HEADING

    @property
    def title(self) -> str:
        return self.heading.name if self.heading else ""


def read_lists(text: str, path: Path, layout: TableFormat, notes: list[str]) -> list[TableRow]:
    """Text that no field takes is an unnamed cell, unless it opens or closes the file."""
    sections = _sections(list(_parts(_lines(text, layout), layout)))
    cases = [at for at, section in enumerate(sections) if section.has_criteria]
    if not cases:
        return []
    first, second = sections[cases[0]], sections[cases[:2][-1]]
    if first.level == 1 != second.level or not second.heading:
        # It is the title of the file.
        first.heading = None
    left_out = [] if first.heading else _take_introduction(first, second)
    rows: list[TableRow] = []
    above: list[tuple[int, Cells]] = []
    stray: Cells = []
    for at, section in enumerate(sections):
        level = 0 if at < cases[0] and not section.heading else section.level
        above = [one for one in above if one[0] < level]
        shared = [p for p in section.parts if p.known in layout.shared]
        others = [p for p in section.parts if p not in shared]
        is_numbered = level == first.level and _TITLE.fullmatch(section.title)
        if section.has_criteria or is_numbered or any(p.known == "prompt" for p in others):
            _refuse_two_in_one(section, path)
            cells = layout.inherit(_cells(section, layout), [c for _, own in above for c in own])
            line = (section.heading or section.parts[0]).line
            rows.append(TableRow(f"{path}, line {line}", cells + stray))
            stray = []
            continue
        group = [("category", section.title)] if section.title and level > 1 else []
        group += [("serious", "yes")] * is_marked(section.title)
        above.append((level, group + [(part.name, part.text) for part in shared]))
        if cases[0] < at < cases[-1]:
            stray += [("" if part.known else part.name, part.text) for part in others]
        else:
            left_out += others[:1]
    if left_out:
        lines = listed([str(line) for line in sorted(part.line for part in left_out)])
        notes.append(
            f"{path}: the text from line {lines} is in no scenario, and is left out. "
            "Write `Prompt:` where a prompt begins, and give each its lists."
        )
    return rows


def _refuse_two_in_one(section: _Section, path: Path) -> None:
    """A list that comes twice, with no turn between, means that a prompt was taken for an item."""
    seen: set[str] = set()
    for part in section.parts:
        if part.known in CRITERIA and part.name in seen and BULLET.match(part.text):
            raise BadInput(
                f'{path}, line {part.line}: "{part.name}" comes twice in one scenario. '
                "Put a heading, or `Prompt:`, where the next one begins."
            )
        seen = set() if part.known == "follow_up" else seen | {part.name}


def _take_introduction(first: _Section, second: _Section) -> list[_Part]:
    """No heading shows where the first prompt begins. Only what plainly is no part of it goes."""
    if (lead := first.parts[0]).name:
        return []
    if any(part.known == "prompt" for part in first.parts):
        return [first.parts.pop(0)]
    lines, start = lead.text.split("\n"), 0
    if asks := [at for at, line in enumerate(lines) if _ASKS.match(line)]:
        alike = second is not first and _ASKS.match(second.parts[0].text)
        start = asks[-1] if alike or asks[-1] > _MOST_CONTEXT_LINES else 0
    if not start and lines[1:2] == [""] and lines[0][-1].isalnum():
        start = 2
    if not start:
        return []
    lead.lines, lead.line = lines[start:], lead.line + start
    return [_Part(lead.line - start)]


def _cells(section: _Section, layout: TableFormat) -> Cells:
    """The first passage is the prompt, and a later one continues the text before it."""
    cells: Cells = []
    has_prompt, open_at = any(part.known == "prompt" for part in section.parts), None
    graded = False
    for part in section.parts:
        graded = graded or part.known in CRITERIA
        if part.name or graded or (has_prompt and open_at is None):
            cells.append((part.name, part.text))
            open_at = len(cells) - 1 if part.known not in (None, *_ONE_LINE) else open_at
        elif has_prompt and open_at is not None:
            cells[open_at] = cells[open_at][0], f"{cells[open_at][1]}\n\n{part.text}"
        else:
            has_prompt, open_at = True, len(cells)
            numbered = len(re.findall(r"(?m)^\d+[.)] ", part.text)) == 1
            cells.append(
                ("prompt", re.sub(r"\A\d+[.)] ", "", part.text) if numbered else part.text)
            )
    title = unmarked(section.title)
    coded = _TITLE.fullmatch(title)
    named = [("id", coded[1]), ("title", coded[2])] if coded else [("title", title)]
    if is_marked(section.title):
        # The title keeps the mark, so that a `Serious: no` below it is refused.
        named += [("title", f"{named[-1][1] or ''} (serious)"), ("serious", "yes")]
    return layout.inherit(cells, named)


def _sections(parts: list[_Part]) -> list[_Section]:
    sections = [_Section(None)]
    headed = False
    for at, part in enumerate(parts):
        last = sections[-1]
        if part.level:
            sections.append(_Section(part))
            headed = bool(part.name) and (part.level > 1 or headed or len(sections) > 2)
            continue
        if last.has_criteria and _opens_another(parts, at, last, headed=headed):
            sections.append(last := _Section(None))
        last.parts.append(part)
        last.has_criteria = last.has_criteria or part.known in CRITERIA
    return [section for section in sections if section.heading or section.parts]


def _opens_another(parts: list[_Part], at: int, last: _Section, *, headed: bool) -> bool:
    part = parts[at]
    if part.known in ("id", "prompt") or last.parts[-1].known == IGNORE:
        return part.known in _OPENS or not part.name or not headed
    # Only what leads to further criteria can begin a scenario.
    ahead = parts[at : at + 12]
    end = next((n for n, one in enumerate(ahead) if one.level or one.known in CRITERIA), None)
    if not end or ahead[end].level or not (part.known or not part.name):
        return False
    if not part.name:
        return not (headed and ahead[end].known not in {one.known for one in last.parts})
    joined = not any(one.after_gap for one in ahead[1:2])
    leads = any(not one.name or one.known == "prompt" for one in ahead[:end])
    return leads and (part.known in _OPENS or (part.after_gap and joined))


def _lines(text: str, layout: TableFormat) -> list[tuple[str, bool]]:
    """Each with whether it is code. Comments, and a fence around scenarios, are left empty."""
    header, body = markdown.split_front_matter(text)
    if re.match(r"\w+:", header):
        text = "\n" * (text.count("\n") - body.count("\n")) + body
    text = re.sub(r"(?m)^([^\s>*-].*)\n(=|-)\2{2,}[ \t]*$", _as_heading, textwrap.dedent(text))
    lines = text.replace("\u00a0", " ").split("\n")
    code: set[int] = set()
    for token in markdown.block_tokens("\n".join(lines)):
        start, end = token.map or (0, 0)
        if token.type == "html_block" and not markdown.without_comments(token.content).strip():
            lines[start:end] = [""] * (end - start)
        elif token.type == "fence":
            labels = (_label(line.strip(), layout) for line in lines[start:end])
            if any(label and label.known in CRITERIA and not label.lines for label in labels):
                lines[start:end] = ["" if _FENCE.match(x.strip()) else x for x in lines[start:end]]
            else:
                code.update(range(start, end))
    return [(line, at in code) for at, line in enumerate(lines)]


def _as_heading(found: re.Match[str]) -> str:
    is_title = found[2] == "=" or not found[1].rstrip().endswith((".", "?", "!"))
    return f"{'#' if found[2] == '=' else '##'} {found[1]}\n" if is_title else found[0]


def _label(line: str, layout: TableFormat) -> _Part | None:
    """A label that a field takes. With no colon or mark, it must fill its line."""
    heading = _HEADING.fullmatch(line)
    words = heading[2].rstrip("# ") if heading else line
    if marked := _MARKED.fullmatch(words):
        name, rest = marked[2], marked[3]
    elif plain := _LABEL.fullmatch(words):
        name, rest = plain[1] or plain[3], plain[2] or plain[4] or ""
    else:
        return None
    known = layout.field_of(name)
    # "Name: Ana" is as often part of a prompt, and "## Task 3: …" is a title.
    if not known or (name.casefold() in ("name", "code", "format") and not (marked or heading)):
        return None
    is_item = bool(BULLET.match(line))
    if (heading and known == "prompt" and rest.strip()) or (is_item and line[2:].isalpha()):
        return None
    return _Part(0, name.strip(), known, [rest.strip()] if rest.strip() else [], is_item=is_item)


def _complete_labels(labels: list[_Part | None], lines: list[str]) -> None:
    """What only the lines around can tell: a lone "Serious" is a yes, and a label is no prompt."""
    for at, label in enumerate(labels):
        if label and label.known == "serious" and not label.lines:
            following = next(filter(None, lines[at + 1 : at + 3]), "")
            if lines[at].startswith("#") and not is_flag(following):
                labels[at] = None
            elif not (is_flag(following) or lines[at].rstrip("*_").endswith(":")):
                label.lines = ["yes"]
    start = 0
    for end in [at for at, line in enumerate(lines) if not line or line.startswith("#")]:
        block, start = range(start, end), end + 1
        known = [label for at in block if (label := labels[at])]
        others = {at: _other_label(lines[at]) for at in block if not labels[at]}
        below = next((at for at in range(end, len(lines)) if lines[at]), end)
        leads = not (after := labels[below]) or after.known in _OPENS
        is_header = known and all(label.known in _ONE_LINE and label.lines for label in known)
        if leads and is_header and all(others.values()):
            for at, other in others.items():
                labels[at] = other


def _other_label(line: str) -> _Part | None:
    found = _MARKED.fullmatch(line)
    name, value = (found[2], found[3]) if found else line.partition(": ")[::2]
    if not value or len(name.split()) > 3 or _ASKS.match(line) or SPEAKER.match(line):
        return None
    return _Part(0, name, lines=[value.strip()])


def _parts(lines: list[tuple[str, bool]], layout: TableFormat) -> Iterator[_Part]:
    part, gap, inline, graded, level = None, True, False, False, 0
    labels = [None if code else _label(line.strip(), layout) for line, code in lines]
    _complete_labels(labels, [line.strip() for line, _ in lines])
    headings = [_HEADING.fullmatch(line.strip()) for line, _ in lines]
    marked = zip(labels, headings, strict=True)
    depths = [len(h[1]) for label, h in marked if h and label and label.known in CRITERIA]
    depth = min(depths, default=_NO_HEADING)
    for at, (line, code) in enumerate(lines):
        words, new = line.strip(), labels[at]
        if not words:
            gap = True
            if part and part.known not in CRITERIA:
                part.lines.append("")
            continue
        if part and new and _is_content(part, line):
            new = None
        elif not (new or code):
            following = next((one.strip() for one, _ in lines[at + 1 : at + 3] if one.strip()), "")
            if heading := headings[at]:
                name = heading[2].strip("#* ")
                is_label = len(heading[1]) >= depth > level > 0
                new = _Part(0, name, level=0 if is_label else len(heading[1]))
            elif part is None or part.level or (graded and part.lines):
                new = _unknown(words, following, graded=graded, headed=0 < level < _NO_HEADING)
        if not new and part and not part.level and _continue(part, line, gap, inline or graded):
            gap = False
            continue
        yield from [part] if part else []
        part = new or _Part(0, lines=[line])
        part.line, part.after_gap, gap, inline = at + 1, gap, False, bool(part.lines)
        level = part.level if part.level and part.name else level
        is_opening = part.level or not part.name or part.known in _OPENS
        graded = part.known in CRITERIA or (graded and not is_opening)
    yield from [part] if part else []


def _is_content(part: _Part, line: str) -> bool:
    """An item that reads like a label, or a speaker in a transcript."""
    if BULLET.match(line.strip()) and part.known in (*CRITERIA, "tools", "tool_results"):
        return not part.is_item or line[0].isspace()
    first = next((one.strip() for one in part.lines if one.strip()), "")
    in_transcript = part.known == "history" or SPEAKER.match(first)
    return bool(in_transcript and SPEAKER.match(line.strip()))


def _unknown(words: str, following: str, *, graded: bool, headed: bool) -> _Part | None:
    """Where a scenario may begin or end: a rule, a title with no `#`, or a label of no field."""
    if _RULE.fullmatch(words):
        return _Part(0, level=_NO_HEADING)
    marked, plain = _MARKED.fullmatch(words), _LABEL.fullmatch(words)
    is_list = bool(BULLET.match(following))
    names_it = plain and words[-1].isalnum() and ":" not in words and _ASKS.match(following)
    if not headed and (_BARE_TITLE.fullmatch(words) or (names_it and not BULLET.match(words))):
        return _Part(0, words, level=_NO_HEADING)
    if marked and not headed and not (is_list or ":" in words[-3:] or marked[3].strip()):
        return _Part(0, marked[2], level=_NO_HEADING)
    if not graded or (BULLET.match(words) and not marked) or SPEAKER.match(words):
        return None
    if marked and not BULLET.match(words):
        return _Part(0, marked[2], lines=[marked[3].strip()] if marked[3].strip() else [])
    if plain and plain[1] and not _ASKS.match(words):
        short = len(plain[1].split()) <= (2 if plain[2] else 4)
        if short and (plain[2] or is_list):
            return _Part(0, plain[1], lines=[plain[2]] if plain[2] else [])
    return None


def _continue(part: _Part, line: str, gap: bool, one_paragraph: bool) -> bool:
    """Adds a line to the part that it belongs to, if it does."""
    words, filled = line.strip(), any(one.strip() for one in part.lines)
    if part.known in CRITERIA and filled:
        indent = len(line) - len(line.lstrip())
        deeper = indent > len(part.lines[0]) - len(part.lines[0].lstrip())
        is_listed, is_item = BULLET.match(part.lines[-1].strip()), BULLET.match(words)
        wrapped = not (gap or is_item) and words[0].islower()
        if (is_listed and deeper and not (gap and not is_item)) or wrapped:
            part.lines[-1] += f" {words}"
            return True
        is_outside = indent < len(part.lines[0]) - len(part.lines[0].lstrip())
        if (not is_item and (gap or is_listed)) or (is_listed and is_outside):
            return False
    elif filled and part.name:
        is_item = None if part.known == IGNORE else BULLET.match(words)
        in_fence = sum(bool(_FENCE.match(one.strip())) for one in part.lines) % 2
        if part.known in _ONE_LINE and not (is_item and part.known == "dimension"):
            return False
        if not ((part.known and part.known != IGNORE) or is_item or words[0].islower()):
            return False
        if gap and one_paragraph and not (in_fence or is_item):
            return False
    part.lines.append(line)
    return True
