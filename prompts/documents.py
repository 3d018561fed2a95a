"""Text files, and YAML read into a schema with errors that name the line, field and remedy."""

import difflib
import math
import os
import re
import shutil
from pathlib import Path
from typing import Any, TypeVar

from charset_normalizer import from_bytes
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from prompts import yaml_text
from prompts.yaml_text import ParsedYaml, Where
from sandbox.errors import BadInput

M = TypeVar("M", bound=BaseModel)

MOST_BYTES = 50 << 20
WINDOWS = "cp1252"
_ENCODINGS = ["utf_8", "utf_16", WINDOWS]
"""The first that fits is taken. By the library's own ranking, `a: →` in UTF-8 is Windows-1252."""
_UTF_8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
"""An accented letter, a quote or a dash in UTF-8. Read as Windows-1252, it would be garbled."""


class Document:
    """Plain data and, if it came from YAML, how each part of it was written."""

    def __init__(self, data: Any, source: str, written: ParsedYaml | None = None) -> None:
        self.data, self.source, self._written = data, source, written or ParsedYaml()

    def parse(self, schema: type[M]) -> M:
        """Where the schema wants text, an unquoted `12` or `true` in `data` becomes that text."""
        while True:
            try:
                return schema.model_validate(self.data)
            except ValidationError as error:
                details = error.errors()
            if not sum(self._respell(d["loc"]) for d in details if d["type"] == "string_type"):
                problems = [self._explain(detail, schema) for detail in details[:10]]
                raise BadInput("\n".join(dict.fromkeys(problems)))

    def _locate(self, path: Where) -> Where:
        """Pydantic's paths also name the members of unions, which the file does not."""
        where: Where = ()
        for part in path:
            where += (part,) if (*where, part) in self._written.lines else ()
        return where

    def _respell(self, path: Where) -> bool:
        where, holder = self._locate(path), self.data
        if not where or where not in self._written.spellings:
            return False
        for part in where[:-1]:
            holder = holder[part]
        holder[where[-1]] = self._written.spellings.pop(where)
        return True

    def _explain(self, detail: ErrorDetails, schema: type[BaseModel]) -> str:
        path = detail["loc"]
        line = f", line {self._written.lines[where]}" if (where := self._locate(path)) else ""
        field = ".".join(map(str, path))
        message = detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "missing":
            message = "is required; add it"
        elif detail["type"] == "model_type":
            message = "must be a mapping, with a `field: value` on each line"
        elif detail["type"] == "extra_forbidden":
            close = difflib.get_close_matches(str(path[-1]), _field_names(schema), n=1)
            advice = f"did you mean {close[0]}?" if close else "remove it"
            message = f"is not a known field; {advice}"
            if close == [path[-1]]:
                message = "does not belong here; check its indent and what it stands under"
        return f"{self.source}{line}: {field + ': ' if field else ''}{message}"


class NotText(BadInput):
    """A file is not text in any encoding that we read."""


def read_text(path: Path) -> str:
    return read_with_encoding(path)[0]


def read_with_encoding(path: Path) -> tuple[str, str]:
    """A file's text, with `\\n` for any line end, and the encoding that it was in."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise BadInput(f"{path} is larger than {MOST_BYTES >> 20} MB. Split it.")
    # With any threshold, a short French text such as `10 €` would be refused as noise.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    found = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    if found is None or "\0" in str(found):
        raise NotText(
            f"{path} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
            "Save it as plain text in UTF-8."
        )
    if found.encoding == WINDOWS and _UTF_8_LETTER.search(data):
        raise NotText(f"{path} mixes UTF-8 with another encoding. Save all of it as UTF-8.")
    return str(found).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), found.encoding


def write_whole(path: Path, text: str) -> None:
    """In UTF-8, and whole or not at all. A file that is replaced keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(text.encode())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_document(path: Path) -> Document:
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, source: str) -> Document:
    written = yaml_text.parse(text, source)
    return Document(written.data, source, written)


def _field_names(schema: type[BaseModel]) -> set[str]:
    described = schema.model_json_schema()
    parts = [described, *described.get("$defs", {}).values()]
    return {name for part in parts for name in part.get("properties", {})}
