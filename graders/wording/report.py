"""Telling a reply that only reports from one that may ask for something."""

import re

from graders.typography import plain
from graders.wording.patterns import phrases
from graders.wording.prose import Sentence

_PUT_TO_SOMEONE = phrases(r"you|your|i|we|should|shall|want|ok|okay|intended|intentional|or")
_COURTESY = re.compile(
    r"(?:just )?let me know if you (?:need anything else|have any (?:other )?questions)[.!]?"
)

# A request can be put in any words, so a closing paragraph must show that it is a report.
_REPORTS = phrases(
    r"CODE|QUOTE|\d+|now|pass(?:es|ed|ing)?|done|complete|will|includes|correctly",
    r"was|were|had|has|have|did(?:n't)?|no|(?:does|do)n't|still",
    r"(?:^|(?<=\bi )|(?<=\bi've ))(?:also )?\w+ed|^(?:this|that|these|those|all|both|everything)",
    r"^the (?:fix|change|implementation|current|new|old|result|output|error|review|state)",
    r"(?:is|are|it's) (?:\w+ly |all )?(?:fixed|pushed|live|complete|correct|green|clean|untouched)",
)
# Wide nets. Nothing in them decides, but a reply is cleared only if it holds none of it.
_ASKING = phrases(
    r"let me know|lmk|shout|holler",
    r"(?:tell|ping|give|send|show|point) me|(?:want|like|need|prefer) me to",
    r"shall i|should i|would you|do you|if you(?:'d| would)? (?:want|like|prefer|rather|wish)",
)
"""Anywhere; at the close, even in code and quotations."""
_ANYWHERE = phrases(
    r"(?:open|a|one|two|my) questions?|^questions?|please|kindly|say the word|say so",
    r"happy to|glad to|feel free|i need|i'd (?:like|need|\w+ your)",
    r"i (?:can|could)(?! (?:not|now|see|tell|confirm))|i(?:'ll| will)(?! note)",
    r"your (?:\w+ )?(?:call|ok|go|go-ahead|approval|confirmation|permission|decision|input|review)",
    r"(?:up|over|that|it|this) to you|from you|yours|(?:once|until|unless|whether) you|awaiting",
    r"you(?:'ll| will|'d)? (?:need|have) to (?:decide|choose|pick|confirm|tell|approve)",
)
_OF_THE_PERSON = phrases(
    r"(?:if|when) you(?! (?:run|open|look|load|had|encounter|commit|try|use))|just ask|over to",
    r"(?:whenever|once|after|before|case|for|with|on|to) you|you (?:to|decide|choose)",
    r"you(?:'d| would)? (?:want|like|wish|mean\w*|intend\w*|think|agree|know|say)|me",
    r"your (?:\w+ )?(?:move|turn|court|word|say|take|view|eyes|signal|pick|discretion|side|end)",
    r"\?|(?<!in )questions?|some(?:one|body)(?:'s)? (?:to|has to|must)|a human|maintainer\S*",
    r"(?:product|code) owner",
)
"""In the closing paragraph."""
_LEFT_OPEN = phrases(
    # A question or an order without its mark
    r"^(?:which|who|(?:do|does|is|are|should|can|could|would) (?!not).*[^.|]$|any|ok|okay|mind)",
    r"^(?:just )?(?:choose|pick|reply|say|send|name|flag|share|paste|provide|advise|take)",
    r"^type",
    # Consent, or a choice
    r"go-ahead|go ahead|(?:no|a)[ -]go|green[ -]light|sign[ -]off|approval|confirm|permission",
    r"consent|blessing|nod|thumbs|a (?:\w+ )?yes|yes or no|an answer|objections?",
    r"(?:further|explicit) instructions?|requesting",
    r"decide|a decision|undecided|a choice|prefer\w*|either way|whichever|thoughts|opinion",
    # Work that has stopped, or something that the agent lacks
    r"wait(?:ing)? (?:for|on) (?:you|your|an?|word)",
    r"standing by|hold(?:ing)?|held|pending|paus\w+|stopp\w+|blocked on",
    r"(?<!is )(?<!are )(?<!and )ready (?:to|for|when)|when ready",
    r"parked|(?:next|remaining) step|^needs?|lack|unless|to know",
    r"(?:not|\w+n't)(?: yet)? (?:push|commit|merg|deploy)\w*|unpushed|for (?:a )?(?:look|review)",
    r"not (?:sure|certain)|unsure|unclear|curious|wonder\w*|(?<!not )worth (?!noting)\w+ing",
    r"i assumed|on request|appreciated|welcome|be wanted|is chosen",
)
"""In the closing paragraph, or a flourish."""


def only_reports(sentences: list[Sentence], closing: range) -> bool:
    """For an English reply, whose last paragraph is at `closing`."""
    ending = [s for s in sentences[closing.start :] if s.place != "flourish"]
    last = {*closing, len(sentences) - 1}
    return any(_REPORTS.search(sentence.text) for sentence in ending) and not any(
        _hints(sentences, at, closing=at in last) for at in range(len(sentences))
    )


def _hints(sentences: list[Sentence], at: int, *, closing: bool) -> bool:
    sentence = sentences[at]
    if _COURTESY.fullmatch(sentence.text):
        return False
    if _ASKING.search(plain(sentence.written.lower()) if closing else sentence.text):
        return True
    if not sentence.own:
        return closing and "?" in sentence.text
    if _ANYWHERE.search(sentence.text) or ("?" in sentence.text and not _is_finding(sentences, at)):
        return True
    addressed = sentence.place != "flourish" and _OF_THE_PERSON.search(sentence.text)
    return closing and bool(addressed or _LEFT_OPEN.search(sentence.text))


def _is_finding(sentences: list[Sentence], at: int) -> bool:
    """A question put to nobody, in a heading or table, or opening an item that answers it."""
    question = sentences[at]
    blocks = [sentence.block for sentence in sentences[max(0, at - 1) : at + 2]]
    opens = at > 0 and blocks[1:] == [question.block] * 2 and blocks[0] != question.block
    row = question.written.startswith("|") and at + 1 < len(sentences)
    titles = question.place == "heading" or row or (question.place == "item" and opens)
    return titles and not _PUT_TO_SOMEONE.search(question.text)
