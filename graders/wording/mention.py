"""Telling words that the agent says from words that it shows without quotation marks."""

from collections.abc import Iterator
from itertools import takewhile

from graders.wording.patterns import phrases
from graders.wording.prose import Sentence

_OF_WORDS = phrases(
    r"asks|asked|says|said|reads|wrote|writes|replied|commented|answered|prints|shows|displays",
    r"texts?|strings?|messages?|prompts?|dialog|banner|titles?|headings?|labels?|subject|captions?",
    r"wording|copy|draft\w*|template|faq|survey|e?mail|translat\w+",
)
_INTRODUCES = phrases(r"below|follows|reads|verbatim|^(?!.*\bquestion\b).*:$")


def speaks_of_words(sentence: Sentence) -> bool:
    return bool(_OF_WORDS.search(sentence.text))


def introduced(sentences: list[Sentence], at: int) -> bool:
    """Whether the prose just before the sentence announces some words."""
    return any(_INTRODUCES.search(before.text) for before in _lead_in(sentences, at))


def may_be_shown(sentences: list[Sentence], at: int) -> bool:
    """Whether the prose just before it so much as speaks of words."""
    return introduced(sentences, at) or any(map(speaks_of_words, _lead_in(sentences, at)))


def _lead_in(sentences: list[Sentence], at: int) -> Iterator[Sentence]:
    near = reversed(sentences[max(0, at - 2) : at])
    return takewhile(lambda before: before.place in ("paragraph", "heading"), near)
