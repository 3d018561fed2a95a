"""What a cell holds, however a person or a spreadsheet wrote it: text, a list, JSON or a flag."""

import json
import re
import unicodedata
from typing import Any

from sandbox.errors import BadInput
from sandbox.schema import clean

_YES = ("true", "t", "yes", "y", "1", "1.0", "x", "serious", "oui", "vrai", "✓", "✔", "✅")
_NO = ("false", "f", "no", "n", "0", "0.0", "non", "faux")
_NOTHING = re.compile(
    r"(?i)[\s(\[*_]*(?:#?n\s?[/.]?\s?a|none|nil|null|nan|not applicable|aucune?|s[/.]o|[-–—]*)"
    r"[\s.)\]*_]*"
)
BULLET = re.compile(r"^(?:[-*+•◦▪–]|\d{1,2}[.)])\s+(?:\[[ xX]\] )?")
_FORMULA = r"\s*[=+\-@＝＋－＠]"


def bare(name: str) -> str:
    """A column's name without its case, accents, spaces and marks."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def is_blank(value: Any) -> bool:
    """Empty, or a way to write that there is nothing: `N/A`, `-`, `none`."""
    if isinstance(value, str):
        return len(value := value.strip()) < 30 and _NOTHING.fullmatch(value) is not None
    return value in (None, [], {})


def text(value: Any, where: str) -> str:
    if not isinstance(value, str | None):
        raise BadInput(f"{where}: must be text. Put it in quotes.")
    return str(clean(value or "")).replace("\r\n", "\n").strip()


def line(value: Any, where: str) -> str:
    parts = value if isinstance(value, list) else [value]
    return " ".join(word for part in parts for word in text(part, where).split())


def items(value: Any, where: str) -> list[str]:
    """A list, a list written as JSON, or one to a line."""
    if isinstance(listed := decoded(value), list):
        value = listed
    else:
        value = [BULLET.sub("", one.strip()) for one in text(value, where).split("\n")]
    return [one for item in value if not is_blank(one := line(item, where))]


def decoded(value: Any) -> Any:
    """The list or object that a text holds as JSON. Any other value stays as it is."""
    if isinstance(value, str) and re.match(r'\s*(?:\[\s*(?:[]"{]|null)|\{\s*")', value):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            return value
    return value


def is_flag(word: str) -> bool:
    return word.casefold() in _YES + _NO


def flag(value: Any, where: str) -> bool:
    word = str(value).lower() if isinstance(value, bool) else line(value, where).casefold()
    if word not in _YES + _NO and not is_blank(word):
        raise BadInput(f'{where}: "{word}" is neither yes nor no. Write true or false.')
    return word in _YES


def inert(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if re.match(f"'*{_FORMULA}", value) else value


def restored(value: str) -> str:
    """What `inert` was given."""
    return value[1:] if re.match(f"'+{_FORMULA}", value) else value
