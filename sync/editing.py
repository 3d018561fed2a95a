"""Writing what was pulled into a YAML file, changing only the lines that must change."""

import contextlib
import difflib
import io
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import (
    DoubleQuotedScalarString,
    FoldedScalarString,
    LiteralScalarString,
)

from prompts.documents import parse_yaml
from sandbox.errors import BadInput
from sync.versions import Version, comparable

_NOTE = "# Last pulled from Langfuse: version {}, content {}. Sync reads this line.\n"
_NOTED = re.compile(r"^# Last pulled from Langfuse: version (\d+), content (\w+)\..*\n?", re.M)
_UNFIT_FOR_BLOCK = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_FOLDABLE = re.compile(r"[^\s\x00-\x1f\x7f-\x9f]+(?:[ \n]\n?[^\s\x00-\x1f\x7f-\x9f]+)*\n?")
_LINE = 92
_MISREAD = re.compile(r"(?i)^(true|false|null)$|^[?:]|:\?")
"""What the library would leave unquoted, and our reader take for something else."""


def last_pull(text: str) -> Version | None:
    found = _NOTED.search(text)
    return Version(int(found[1]), found[2]) if found else None


def rewrite(text: str, wanted: dict[str, Any], version: Version) -> str:
    """`text` changed to hold `wanted`, with a note of the version. Empty text makes a new file."""
    return edited(_NOTED.sub("", text), wanted, _NOTE.format(version.number, version.content))


def edited(text: str, wanted: dict[str, Any], note: str = "") -> str:
    """`text` changed to hold `wanted`, with its comments and its layout, and `note` at its end."""
    text += "\n" * (not text.endswith("\n") and bool(text))
    for candidate in _candidates(text, wanted):
        if _holds(candidate + note, wanted):
            return candidate + note
    raise BadInput("it cannot be written into this file without loss. Move the file away first.")


def as_yaml(document: dict[str, Any]) -> str:
    return _dump(_yaml(""), _styled(document))


def _candidates(text: str, wanted: dict[str, Any]) -> Iterator[str]:
    """From the least disturbing to the most. The library misplaces some anchors and comments."""
    current = parse_yaml(text, "").data
    if not isinstance(current, dict):
        yield text + as_yaml(wanted)
        return
    yaml = _yaml(text)
    with contextlib.suppress(YAMLError):
        tree = yaml.load(text)
        before = _dump(yaml, tree)
        tree = _merged(tree, current, wanted, _shared(tree))
        yield _transplant(text, before, after := _dump(yaml, tree))
        yield after
        yaml = _yaml(text)
        yaml.representer.ignore_aliases = lambda _: True
        yield _transplant(text, before, _dump(yaml, tree))
        yield _transplant(text, before, _dump(yaml, _styled(wanted)))


def _merged(node: Any, old: Any, new: Any, shared: set[int]) -> Any:
    """Change `node`, which reads as `old`, to read as `new`; comments hang on what is kept."""
    if comparable(old) == comparable(new) and isinstance(old, bool) == isinstance(new, bool):
        return node
    if id(node) in shared:
        return _styled(new)

    def merge(at: Any, was: Any, becomes: Any) -> None:
        if (merged := _merged(node[at], was, becomes, shared)) is not node[at]:
            node[at] = merged

    if isinstance(old, dict) and isinstance(new, dict) and new:
        keys = dict(zip(old, list(node), strict=False))
        for key in old:
            if key not in new:
                del node[keys[key]]
        for key, value in new.items():
            if key in old:
                merge(keys[key], old[key], value)
            else:
                node[_styled_key(key)] = _styled(value)
        return node
    if isinstance(old, list) and isinstance(new, list) and new:
        for _, start, end, first, last in reversed(_opcodes([*map(_key, old)], [*map(_key, new)])):
            kept = min(end - start, last - first)
            for at in reversed(range(start + kept, end)):
                del node[at]
            for item in reversed(new[first + kept : last]):
                node.insert(start + kept, _styled(item))
            for step in range(kept):
                merge(start + step, old[start + step], new[first + step])
        return node
    styled = _styled(new)
    if isinstance(node, FoldedScalarString) and isinstance(new, str) and _FOLDABLE.fullmatch(new):
        styled = _folded(new)
    if isinstance(node, str) and type(styled) is str and type(node) is not str:
        styled = type(node)(new)
    comment = getattr(node, "comment", None)
    if comment and isinstance(styled, LiteralScalarString | FoldedScalarString):
        styled.comment = comment  # type: ignore[union-attr]
    return styled


def _shared(tree: Any) -> set[int]:
    """Lists and mappings that an alias repeats: a change to one use must not reach the others."""
    uses: Counter[int] = Counter()
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), dict | list):
            uses[id(node)] += 1
            pending += node.values() if isinstance(node, dict) else node
    return {node for node, count in uses.items() if count > 1}


def _folded(text: str) -> FoldedScalarString:
    folded: FoldedScalarString = FoldedScalarString(text)
    breaks, start = [], 0
    for word in re.finditer(r"(?<=\S) \S+", text):
        start = max(start, text.rfind("\n", 0, word.start()))
        if word.end() - start > _LINE:
            breaks.append(start := word.start())
    folded.fold_pos = breaks  # type: ignore[attr-defined]
    return folded


def _key(item: Any) -> str:
    """Checks and tools are the same one when their name is."""
    return repr(item.get("name", item) if isinstance(item, dict) else item)


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        return {_styled_key(key): _styled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_styled(item) for item in value]
    if isinstance(value, str) and _UNFIT_FOR_BLOCK.search(value):
        return DoubleQuotedScalarString(value)
    if isinstance(value, str) and "\n" in value:
        fits = not value.startswith((" ", "\t", "\n")) and not value.endswith("\n\n")
        return (LiteralScalarString if fits else DoubleQuotedScalarString)(value)
    if isinstance(value, str) and _MISREAD.search(value):
        return DoubleQuotedScalarString(value)
    if isinstance(value, float) and "e" in repr(value):
        # Our reader takes an exponent for text.
        return YAML().load(f"{Decimal(repr(value)):f}")
    return value


def _styled_key(key: str) -> str:
    return key if re.fullmatch(r"[\w~/.-]+", key) else DoubleQuotedScalarString(key)


def _transplant(text: str, before: str, after: str) -> str:
    """Make in `text` the changes from `before` to `after`.

    `before` is `text` as the library writes it back, which respaces and refolds some lines. Such a
    stretch is kept as its author wrote it unless a change falls inside it.
    """
    own, old, new = (part.splitlines(keepends=True) for part in (text, before, after))
    changes = [op for op in _opcodes(old, new) if op[0] != "equal"]
    comments = _comments(before)
    out: list[str] = []
    for _, start, end, first, last in _stretches(old, own):
        inside = [change for change in changes if start < change[2] and change[1] < end]
        at = start
        for _, cut, resume, one, other in inside:
            out += old[at:cut] + (new[one:other] if cut >= start else [])
            lost = old[max(cut, start) : min(resume, end)]
            out += [line for line in lost if line in comments and line not in new]
            at = resume
        out += old[at:end] if inside else own[first:last]
        for _, cut, resume, one, other in changes:
            out += new[one:other] if start < cut == resume == end else []
    return "".join(out)


def _comments(text: str) -> set[str]:
    """The library hangs a comment on the value above it, and would drop it with that value."""
    lines, data = text.splitlines(keepends=True), parse_yaml(text, "").data
    return {
        line
        for at, line in enumerate(lines)
        if line.lstrip().startswith("#") and _holds("".join(lines[:at] + lines[at + 1 :]), data)
    }


def _stretches(old: list[str], own: list[str]) -> list[tuple[str, int, int, int, int]]:
    """Corresponding lines, one by one wherever only their spacing differs."""
    squeezed = (["".join(line.split()) for line in lines] for lines in (old, own))
    stretches = []
    for tag, start, end, first, last in _opcodes(*squeezed):
        if tag == "equal":
            steps = range(end - start)
            stretches += [(tag, start + n, start + n + 1, first + n, first + n + 1) for n in steps]
        else:
            stretches.append((tag, start, end, first, last))
    return stretches


def _opcodes(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    return [*difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()]


def _yaml(text: str) -> YAML:
    """Indented as the text is."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 100_000
    nested = re.search(r"^\w+:[ \t]*(?:#.*)?\n(?:\s*#.*\n)*( +)[^\s#-]", text, re.M)
    listed = re.search(r"^( *)\w+:[ \t]*(?:#.*)?\n(?:\s*#.*\n)*( *)- ", text, re.M)
    offset = max(0, len(listed[2]) - len(listed[1])) if listed else 2
    yaml.indent(mapping=len(nested[1]) if nested else 2, sequence=offset + 2, offset=offset)
    return yaml


def _dump(yaml: YAML, data: Any) -> str:
    stream = io.StringIO()
    yaml.dump(data, stream)
    return stream.getvalue()


def _holds(text: str, wanted: dict[str, Any]) -> bool:
    try:
        return bool(comparable(parse_yaml(text, "").data) == comparable(wanted))
    except BadInput:
        return False
