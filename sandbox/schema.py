"""What all of our schemas share: strictness, clean text, patterns and content digests."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Annotated, Any

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetCoreSchemaHandler,
    StringConstraints,
)
from pydantic_core import core_schema

from sandbox.defaults import without_first_defaults

PATTERN_SECONDS = 2.0
MOST_PATTERN = 100_000

_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u2009\u2010\u2011\u2212’", "   ---'")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Strict(BaseModel):
    """A schema that people write: unknown fields are refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    def as_data(self) -> dict[str, Any]:
        """What a digest is made from: all but the fields that hold their first default."""
        data: dict[str, Any] = without_first_defaults(self, self.model_dump(mode="json"))
        return data


def clean(value: Any) -> Any:
    """Replace NUL and lone surrogates, which databases and Langfuse refuse, at any depth."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return [clean(item) for item in value]
    return value


def shorten(text: str, limit: int) -> str:
    """Keep both ends of a long text, and say how much is missing."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters omitted …]\n{text[-half:]}"


def digest(value: Any) -> str:
    """Name bytes, or JSON data, by content."""
    if not isinstance(value, bytes):
        value = json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
    return hashlib.sha256(value).hexdigest()[:32]


def search(pattern: str, text: str) -> "regex.Match[str] | None":
    """Search with an author's pattern. Raises `TimeoutError` if it backtracks without end."""
    return regex.search(pattern, text, timeout=PATTERN_SECONDS)


def plain(text: str) -> str:
    """The same length, with typographic spaces, hyphens and apostrophes made ordinary."""
    return text.translate(_TYPOGRAPHY)


def search_words(pattern: str, text: str) -> "regex.Match[str] | None":
    """Search what a model wrote as plain text, apart from what the pattern may be asking about."""
    if re.search(r"\\[uxN]", pattern):
        return search(pattern, text)
    unnamed = {code: to for code, to in _TYPOGRAPHY.items() if chr(code) not in pattern}
    return search(pattern, text.translate(unnamed))


def _written_out(pattern: str) -> int:
    """Roughly what a pattern costs to compile, since each `{N}` is unrolled."""
    sizes, last = [0], 0
    for token in re.finditer(r"(?s)\\.|\[(?:\\.|[^]\\]){1,200}]|\{(\d{1,30})(?:,\d*)?}|.", pattern):
        if token[0] == "(":
            sizes.append(0)
        elif token[1]:
            sizes[-1] = min(sizes[-1] + last * int(token[1]), MOST_PATTERN + 1)
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)


def _compiles(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError("in double quotes \\b is a backspace; put the pattern in single quotes")
    if _written_out(pattern) > MOST_PATTERN:
        raise ValueError(f"repeats too much: written out it is over {MOST_PATTERN:,} long; use +")
    try:
        regex.compile(pattern)
    except RecursionError:
        raise ValueError("its groups are nested too deeply; flatten them") from None
    except regex.error as error:
        raise ValueError(f"not a regular expression ({error}); escape it with \\") from None
    return pattern


@dataclass(frozen=True)
class Shaped:
    """Marks text that must fit a pattern. Editors are given the pattern, and people the advice."""

    pattern: str
    advice: str

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        fitting = handler(Annotated[source, StringConstraints(pattern=self.pattern)])
        return core_schema.no_info_before_validator_function(self._check, fitting)

    def _check(self, value: Any) -> Any:
        if isinstance(value, str) and not re.search(self.pattern, value):
            raise ValueError(f"{value[:60]!r} will not do; {self.advice}")
        return value


Text = Annotated[str, BeforeValidator(clean)]
Pattern = Annotated[str, AfterValidator(_compiles)]
