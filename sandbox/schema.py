"""What all of our schemas share: strictness, storable text and content digests."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetCoreSchemaHandler, StringConstraints
from pydantic_core import core_schema

from sandbox.defaults import without_first_defaults
from sandbox.text import map_text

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
    return _storable(value) if isinstance(value, str) else map_text(_storable, value)


def _storable(text: str) -> str:
    try:
        # Encoding finds a surrogate many times faster than a pattern does.
        if "\0" not in text and (text.isascii() or text.encode()):
            return text
    except UnicodeEncodeError:
        pass
    return _UNSTORABLE.sub("\ufffd", text)


def digest(value: Any) -> str:
    """Name bytes, or JSON data, by content."""
    if not isinstance(value, bytes):
        value = json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
    return hashlib.sha256(value).hexdigest()[:32]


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
