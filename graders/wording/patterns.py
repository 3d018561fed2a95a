"""How the readers write their patterns."""

import re


def phrases(*alternatives: str) -> re.Pattern[str]:
    """Match any of the alternatives, but never begin or end inside a word."""
    return re.compile(rf"(?!(?<=\w)'?\w)(?:{'|'.join(alternatives)})(?!(?<=\w)(?:'t\b|-?\w))")
