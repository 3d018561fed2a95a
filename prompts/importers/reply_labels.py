"""Telling the replies under a Markdown heading from the prompts and notes around them."""

import re
from dataclasses import dataclass

from prompts import markdown
from prompts.importers.tables import IGNORE, Cells, TableFormat, column_key
from sandbox.errors import BadInput

_LABEL = re.compile(
    r"[#*_> ]*(?:- [*_]*)?(?P<name>(?i:what happened)|(?:PASS|FAIL|PARTIAL)\b|[^\W\d_]+"
    r"(?: [^\W\d_]+){0,2})(?: ?(?P<number>\d{1,3}))?(?: \([\w ]+\))?"
    r"[*_]*(?P<mark>:| [-–—] |\s*$|)[*_]*\s*(?P<rest>.*)"
)
_KINDS = {
    "reply": "reply|response|assistant|agent",
    "turn": r"turn ?\d+",
    "prompt": "prompt|user",
    "verdict": "what happened|verdict",
    "note": r"(?:(?:my|our|grader|reviewer|judge) )?(?:note|comment|observation)s?|grade|score"
    "|evaluation|assessment|evidence|pass|fail|partial",
}
_VERDICT = re.compile(r"(?i)\W*(?:pass|fail|partial)(?:e[ds])?\s*(?:[^\w\s]|$)")
_FENCE_IT = "If it is part of the reply, put the whole reply in a code fence."


@dataclass
class _Passage:
    kind: str
    name: str
    number: str | None
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")


def labelled(body: str, where: str, layout: TableFormat) -> Cells:
    """A `reply` for each turn, and each note under its label. A code fence holds no label."""
    if markdown.unfenced(body) != body and len(_fences(body)) == 1:
        return [("reply", markdown.unfenced(body))]
    first, *rest = _passages(body, layout)
    if not any(one.kind == "reply" for one in rest):
        for one in rest:
            one.kind = "reply" if one.kind == "turn" else one.kind
    said = [one for one in rest if one.kind in ("reply", "turn", "prompt")]
    if said and said[-1].kind != "reply":
        raise BadInput(f"{where}: no `Reply:` follows `{said[-1].name}:`. Add it. {_FENCE_IT}")
    if said and first.text.strip():
        raise BadInput(
            f"{where}: there is text above its `{said[0].name}:` label. Begin that with `Prompt:` "
            "or, if all of it is the reply, put it in a code fence."
        )
    replies = [one for one in said if one.kind == "reply"] or [first]
    turn = 1
    for one in said:
        if one.number and int(one.number) != turn:
            raise BadInput(
                f"{where}: `{one.name}` stands where turn {turn} should. Give each turn's reply "
                "in order, and each repeat a heading of its own."
            )
        turn += one.kind == "reply"
    fenced = all(markdown.unfenced(one.text) != one.text for one in replies)
    notes = [one for one in rest if one.kind in ("verdict", "note", IGNORE)]
    for one in notes:
        plain = one.kind == "verdict" and _VERDICT.match(one.text) and "\n" not in one.text
        if not (fenced or plain or one.kind == IGNORE):
            raise BadInput(
                f'{where}: "{one.name}" may be your note or the agent\'s words. Leave it out with '
                f"--ignore '{one.name}', or keep it in the reply with --map '{one.name}=reply'."
            )
    found: Cells = [("reply", markdown.unfenced(one.text)) for one in replies]
    return found + [(one.name, one.text or one.name) for one in notes]


def _fences(body: str) -> list[range]:
    tokens = markdown.block_tokens(body)
    return [range(*token.map) for token in tokens if token.type == "fence" and token.map]


def _passages(body: str, layout: TableFormat) -> list[_Passage]:
    code = {at for fence in _fences(body) for at in fence}
    passages = [_Passage("reply", "", None, [])]
    for at, line in enumerate(body.split("\n")):
        if at not in code and (opened := _opened(line, layout)):
            passages.append(opened)
        else:
            passages[-1].lines.append(line)
    return passages


def _opened(line: str, layout: TableFormat) -> _Passage | None:
    if not (found := _LABEL.fullmatch(line)):
        return None
    word, rest = found["name"], found["rest"]
    if rest and not (found["mark"] or re.fullmatch("PASS|FAIL|PARTIAL|(?i:what happened)", word)):
        return None
    name = " ".join(filter(None, [word, found["number"]]))
    kinds = (
        kind for kind, words in _KINDS.items() if re.fullmatch(rf"(?i)(?:{words})( \d+)?", name)
    )
    kind = next(kinds, "note" if _VERDICT.match(rest) else None)
    told = layout.mapped.get(column_key(name))
    if told == IGNORE:
        kind = IGNORE
    elif told and kind in ("note", "verdict"):
        return None
    return _Passage(kind, name, found["number"], [rest]) if kind else None
