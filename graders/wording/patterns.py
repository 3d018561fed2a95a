"""How the readers write their patterns."""

import re


def phrases(*alternatives: str) -> re.Pattern[str]:
    """Match any of the alternatives, but never begin or end inside a word.

    Spaces count, but a line break and its indentation do not.
    """
    joined = "|".join(re.sub(r"\n\s*", "", each) for each in alternatives)
    return re.compile(rf"(?!(?<=\w)'?\w)(?:{joined})(?!(?<=\w)(?:'t\b|-?\w))")
