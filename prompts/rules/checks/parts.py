"""A sentence's clauses and labels, as they are written."""

import re

from prompts.rules.checks import topics
from prompts.rules.checks.wording import doubt, is_whole, pattern

_CLAUSE_END = re.compile(r"( ?: +| ?:$| \| |; +| ?[—–] ?| --? | ?(?:→|->) ?)(?![^()]*\))")


def parts_of(sentence: str) -> list[tuple[str, bool]]:
    """Each with whether it is a label for the next."""
    sentence = topics.as_label(sentence)
    sentence = pattern("(?: ?[—–;] ?| --? )(?=<bare_ban>)").sub(", ", sentence)
    sentence = pattern(r" ?\((<own_clause>)\)(?=:?$| and)").sub(r"; \1", sentence)
    sentence = pattern("(instead of <code>), and (?=.* instead of )").sub(r"\1; use ", sentence)
    sentence = pattern(r"(\((?:not|never) <code>\)),(?: and)? (?=<code>)").sub(
        r"\1; use ", sentence
    )
    # An exception at its end may bear on all of it.
    if not doubt("exception", sentence):
        sentence = pattern("<next_demand>").sub("; ", sentence)
    pieces = _CLAUSE_END.split(sentence)
    return [
        (text.strip(), end.strip() in (":", "|") or (bool(end) and is_whole(r"\w+(?: \w+)?", text)))
        for text, end in zip(pieces[::2], [*pieces[1::2], ""], strict=True)
        if text.strip()
    ]


def confines(words: str, situation: str = "situation|setting|in_ci") -> bool:
    """Whether a label, an aside or a comment makes what it belongs to less than general."""
    if doubt("always_holds", words):
        return False
    kinds = ("exception", "condition", "opens_with_condition", *situation.split("|"))
    return any(doubt(kind, words) for kind in kinds)
