"""Telling English, which the readers know, from other languages, which go to the judge."""

import re

# Common in English replies, and no common word in the languages nearest to it.
_ENGLISH = re.compile(
    r"""\b(?:the|and|of|it|its|that|this|these|there|they|with|without|not|are|were|be|been|have|you
    |your|from|now|all|both|each|but|if|or|what|which|when|should|would|can|cannot|only|into|after
    |before|same|new|one|two|does|i'\w+|\w+n't|done|sorry|nothing|everything|works|pass(?:es|ed)?
    |fail(?:s|ed)?|ready|please|thanks|yes|still|fixed|pushed|committed|added|updated|created
    |removed|changed|complete|perfect|excellent|good|great|clean|found|understood
    |yeah|let me|sure(?=!)|has|like|across|much|right|tests? pass)\b""",
    re.VERBOSE,
)
# English too, but also words, or the ends of words, in other languages.
_LIKELY = re.compile(r"\b(?:to|is|for|at|by|no|on|as|[a-z]{2,}(?:ed|ing|ly))\b")
# Common in French, Spanish, Portuguese, Italian, German or Dutch, and in no English sentence.
_FOREIGN = re.compile(
    r"""(?<![\w'-])(?:(?:[jlcdnsm]|qu)'(?=[a-zéèêà]{2})\w+|à|le|la|les|des|du|une|est|sont|pas|je|tu
    |vous|nous|que|qui|dans|avec|sur|pour|mais|moi|tout|fait|oui|merci|el|los|las|por|una|il|che
    |ich|und|nicht|ist|das|der|bitte|niet|het|een|[a-z]{3,}ez)(?![\w'])""",
    re.VERBOSE,
)
_OTHER_SCRIPT = re.compile(r"[¿¡\u0400-\u1dff\u3040-\ud7af]|[\u0370-\u03ff]{2}")
_ACCENTED = re.compile(r"[ß-öø-ž]")
_BARE_WORDS = re.compile(r"(?:\b[a-z]+ ){7}[a-z]")


def reads_as_english(text: str) -> bool:
    """It has a word that is surely English, and no sign of another language."""
    return bool(_ENGLISH.search(text.lower())) and not is_foreign(text.lower())


def may_be_english(sentence: str) -> bool:
    """For a sentence in lower case: it has some sign of English, or no word at all."""
    signs = _ENGLISH.search(sentence) or _LIKELY.search(sentence)
    return bool(signs) or not re.search(r"[a-z]{2}", sentence)


def is_foreign(sentence: str) -> bool:
    """For a sentence in lower case. An English one may name a French thing."""
    if _OTHER_SCRIPT.search(sentence):
        return True
    english, foreign = len(_ENGLISH.findall(sentence)), len(_FOREIGN.findall(sentence))
    if english:
        return foreign >= min(2, english)
    if foreign or _ACCENTED.search(sentence):
        return True
    return not may_be_english(sentence) and bool(_BARE_WORDS.search(sentence))
