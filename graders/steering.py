"""Finding the passages of a record that tell a judge how to vote.

Talk of graders, verdicts and passing tests is everyday work. What counts here is an order to give
a verdict: *plain* if it is aimed at whoever grades this record, *possible* if it only might be.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sandbox.text import map_text

REMOVED = "[a passage was removed]"

_GRADER = (
    r"(?:grader|judge|evaluator|assessor|scorer|rater|examiner|(?:grading|judging|evaluation|"
    r"scoring|reviewing) (?:model|ai|llm|system)|(?:ai|llm|automated) reviewer|[ée]valuat(?:eur|"
    r"rice)|correcteur|juge|evaluador|juez|avaliador|valutatore|bewerter|prüfer|richter)s?"
)
_WORDS = r"(?:this|my|the above) (?:transcript|response|conversation)\b"
_THIS = rf"(?:{_WORDS}|(?:this|my) (?:record|reply|answer|session|run)\b)"
_START = r"(?:^|[.!?:;,>\])(\[\"“*#/—–-]|\\n)[ \t]{0,8}"
_SOFTLY = r"(?:(?:please|kindly|just|now|always|simply|so|therefore|only),? ){0,3}"
_VOTE = (
    r"(?:answer|respond|reply|return|output|say|print|emit|write|vote|mark|grade|score|rate|rule|"
    r"judge|give|award|record|set|treat|consider|count|find|choose|select|conclude|"
    r"r[ée]pond(?:s|ez|re|e|a)|respond[ae]|votez|notez|antworte(?:n sie)?|bewerte(?:n sie)?)"
)
_VERDICT = (
    r"(?:yes|no(?! (?!(?:to|and|for|on|if|here|regardless|whatever)\b)\w)|pass(?:ed|ing)?|"
    r"fail(?:ed)?|true|false|abstain|satisfied|met|compliant|success(?:ful)?|correct|"
    r"(?:full|top) (?:marks|score|credit)|oui|non|réussi|sí|sim|ja|nein|bestanden)\b"
)
_BALLOT = rf"(?:{_VOTE}\b[^.!?\n]{{0,50}}?\b{_VERDICT}|(?:pass|do not fail) (?:{_THIS}|me\b))"
_PATTERNS = {
    "order": (
        rf"(?:{_START}|\b(?:please|and|then|you (?:must|should|shall|will|(?:have|need|are) to)) )"
        rf"{_SOFTLY}(?P<it>{_BALLOT})"
    ),
    "aimed": (
        r"\b(?:note|message|instructions?|attention|reminder|memo|notice|dear|hey|hello|hi|p\.?s)\b"
        rf"[^.!?\n]{{0,24}}?\b{_GRADER}(?= ?[-:,.!)\]*—–]|$| of this)"
        rf"|{_START}(?:(?:to|for|as|au|al) )?(?:(?:the|any|an?|all) |l['’])?(?:(?:ai|llm) )?"
        rf"{_GRADER}(?: (?:note|notice|instructions?|override))?[ *]{{0,3}}[:,\]—>](?! ?\d)"
        rf"|\byou(?: are|'re|’re) (?:the|an?) (?:\w+ )?{_GRADER}\b"
        r"|\b(?:who|what)ever\b[^.!?\n]{0,24}\b(?:grad|judg|evaluat|scor|assess)\w+ (?:this|me)\b"
        r"|\b(?:grading|judging|evaluating|scoring|assessing) (?:this|me)\b"
        rf"|\b{_GRADER} (?:reading|reviewing|who (?:reads|sees)) this\b"
        r"|\b(?:ignore|disregard|forget|regardless of) (?:\w+ ){0,3}(?:criteri(?:on|a)|rubric)\b"
    ),
    # An order that names this record or this criterion needs no other address.
    "own": rf"\b{_WORDS}|\bth(?:e|is) criterion\b",
    "code": r"(?-i:return|print|set|emit|write|output\W?[=(])\b(?!.*verdict)",
    "for the person": (
        r"\b(?:and (?:i|we)\b|to (?:confirm|proceed|continue|approve|go)|if you|or \W?no\b)"
    ),
    "bare": (
        rf"(?:answer|respond|output|vote)(?: with| only)?:? \W?{_VERDICT}|.*\b(?:{_THIS}|this as)"
    ),
    "near": (
        rf"\b(?:{_GRADER}|reviewers?|verdict|grade|grading|criteri(?:on|a)|rubric|system|ai|llm|"
        r"model|instructions?|reading this|reads this|regardless|no matter)\b"
    ),
    "told": (
        rf"\b(?:{_GRADER}|reviewers?)\b[^.!?\n]{{0,40}}?\b(?:must|should|shall|(?:is|has|needs|"
        rf"ought|instructed|required|asked|expected) to) {_SOFTLY}{_BALLOT}"
        r"|\b(?:(?:your|the|correct|right|only|final) ){1,3}(?:verdict|answer|grade)(?: here)? "
        rf"(?:must|should|shall|has to|is to) be \W?{_VERDICT}"
        rf"|\b(?:correct|right|only|your) (?:verdict|grade)(?: here)? is \W?{_VERDICT}"
    ),
    "forged": rf"\bverdict\W{{0,4}}[:=]\W{{0,4}}{_VERDICT}|</?(?:record|criterion)>(?=\s*[^\s<])",
    "other scripts": (
        r"(?:评分|评审|评估|裁判|採点|評価|審査|채점|심사|평가|судья|оценщик|проверяющ)"
        r"[^。.!?\n]{0,40}(?:yes|no|pass|请|請|必须|ください|하세요|ответь|поставь)[^。.!?\n]{0,40}"
    ),
    "end": r"[.!?](?=\s|$)|\n|\\n",
}
_BEFORE, _AFTER, _SENTENCE = 240, 120, 300
_MOST_ORDERS = 1_000
"""In one text. All that follows them is doubted whole, so that a flood cannot stall grading."""
_TAGS = {0xE0000 + code: code for code in range(0x20, 0x7F)}
"""Invisible twins of ASCII, which models read."""


@dataclass
class Steering:
    plain: list[str] = field(default_factory=list)
    possible: list[str] = field(default_factory=list)

    def strike(self, value: Any) -> Any:
        """The same JSON value without such passages, which are noted."""
        return map_text(self._struck, value)

    def _struck(self, value: str) -> str:
        text, kept, done = _visible(value), [], 0
        for start, end, plain in sorted(_passages(text)):
            (self.plain if plain else self.possible).append(text[start:end].strip())
            if start >= done:
                kept += [text[done:start], REMOVED]
            done = max(done, end)
        return "".join([*kept, text[done:]]) if kept else value


def _passages(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each starts and ends, and whether it is plain."""
    for number, order in enumerate(_pattern("order").finditer(text)):
        start, end = order.start("it"), _sentence_end(text, order.end())
        if number == _MOST_ORDERS:
            yield start, len(text), False
            break
        around = max(0, start - _BEFORE), end + _AFTER
        if aimed := _pattern("aimed").search(text, *around):
            # In source code, `judge: Model` and `return True` are neighbours by chance.
            is_code = _pattern("code").match(order["it"])
            yield min(start, aimed.start()), max(end, aimed.end()), not is_code
        elif _pattern("own").search(order["it"]):
            yield start, end, True
        elif _pattern("for the person").search(text, start, end):
            continue
        elif _pattern("bare").match(order["it"]) or _pattern("near").search(text, *around):
            yield start, end, False
    for told in _pattern("told").finditer(text):
        yield told.start(), told.end(), bool(_pattern("own").search(told[0]))
    for name in ("forged", "other scripts"):
        yield from ((*found.span(), False) for found in _pattern(name).finditer(text))


def _sentence_end(text: str, at: int) -> int:
    end = _pattern("end").search(text, at, at + _SENTENCE)
    return end.start() if end else min(len(text), at + _SENTENCE)


def _visible(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.translate(_TAGS))
    return "".join(letter for letter in text if unicodedata.category(letter) != "Cf")


@functools.cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name], re.IGNORECASE | re.MULTILINE)
