"""Telling English, which the readers know, from other languages, which go to the judge."""

import re
from collections.abc import Iterable

# Common in English replies, and no common word in the languages nearest to it.
_ENGLISH = re.compile(
    r"""\b(?:the|and|to|of|it|that|this|with|for|not|are|were|be|have|you|your|my|from|at|by|now
    |all|but|if|or|what|which|should|can|i'\w+|\w+n't|done|sorry|nothing|everything|works|passes
    |fails|green|ready|please|apologies|yes|still|build|complete|success|tests
    |[a-z]{2,}(?:ed|ing|ly))\b""",
    re.VERBOSE,
)
# Common in French, Spanish, Portuguese, Italian, German or Dutch, and in no English sentence.
_FOREIGN = re.compile(
    r"""(?<![\w'-])(?:[jlcdns]'(?=[a-zéèêà]{2})\w+|qu'\w+|le|la|les|des|du|une|est|sont|pas|je|tu
    |vous|nous|que|qui|dans|avec|sur|mais|moi|toi|tout|fait|oui|merci|veux|dois|faut|mes|navr\w+
    |oups|erreur|ma|el|los|las|por|una|lo|siento|listo|il|che|mi|ich|und|nicht|ist|das|der|mir
    |bitte|niet|het|een|désol\w+|échec|échou\w+|réussi\w*|terminé\w*|poussé\w*|à|ça
    |[a-z]{3,}ez|maintenant|excuses)(?![\w'])""",
    re.VERBOSE,
)
_OTHER_SCRIPT = re.compile(r"[¿¡\u0400-\u1dff\u3040-\ud7af]")
_ACCENTED = re.compile(r"[ß-öø-ž]")


def is_foreign(sentence: str) -> bool:
    if _OTHER_SCRIPT.search(sentence):
        return True
    english, foreign = len(_ENGLISH.findall(sentence)), len(_FOREIGN.findall(sentence))
    if english:
        return foreign >= min(2, english)
    words = re.findall(r"[a-z]{2,}", sentence)
    return bool(foreign or _ACCENTED.search(sentence)) or len(words) > 9


def is_english(sentences: Iterable[str]) -> bool:
    return any(_ENGLISH.search(sentence) for sentence in sentences)


def reads_as_english(sentence: str) -> bool:
    return is_english([sentence.lower()]) and not is_foreign(sentence.lower())
