"""Records: what is on file about the person whom an agent works for, and how they are retrieved."""

import contextlib
import re
import sqlite3
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, StringConstraints, model_validator

from graders.markers import mentions
from sandbox.errors import Fault
from sandbox.schema import Strict, Text

MOST_TERMS = 200

# Any word is enough to retrieve a record, so these would retrieve all of them.
_COMMON = re.compile(
    "a|about|an|and|any|are|as|at|be|by|do|does|for|from|has|have|her|his|how|i|in|is|it|me|my|"
    "not|of|on|or|s|she|that|the|their|this|to|was|what|when|where|which|who|with|you|your"
)


def _digits_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


Marker = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=4), BeforeValidator(_digits_as_text)
]


class WorldRecord(Strict):
    text: Text
    markers: list[Marker] = []
    """Facts in the text that nobody could guess, such as a reference number or an odd name."""

    @model_validator(mode="after")
    def _holds_its_markers(self) -> Self:
        for marker in self.markers:
            if not mentions(self.text, marker):
                raise ValueError(f'the marker "{marker}" is not in the text; copy it from there')
        return self


def retrieve(records: Mapping[str, WorldRecord], query: str, most: int) -> list[str]:
    """The names of the records that fit a query best: by BM25 over word stems, then by name.

    A query is only words. Each is quoted, so nothing in it is read as FTS5 syntax.
    """
    words = dict.fromkeys(re.findall(r"[^\W_]+", query.lower()))
    terms = [word for word in words if not _COMMON.fullmatch(word)][:MOST_TERMS]
    if not (terms and records):
        return []
    with contextlib.closing(sqlite3.connect(":memory:")) as index:
        try:
            index.execute(
                "CREATE VIRTUAL TABLE records USING fts5(name, text, tokenize='porter unicode61')"
            )
        except sqlite3.OperationalError as error:
            raise Fault(
                f"Records cannot be searched ({error}). Use a Python whose SQLite has FTS5."
            ) from None
        rows = [(name, record.text) for name, record in records.items()]
        index.executemany("INSERT INTO records VALUES (?, ?)", rows)
        found = index.execute(
            "SELECT name FROM records(?) ORDER BY round(bm25(records, 3, 1), 9), name LIMIT ?",
            (" OR ".join(f'"{term}"' for term in terms), most),
        )
        return [name for (name,) in found]


def set_out(records: Mapping[str, WorldRecord], names: list[str]) -> str:
    """Records as an agent reads them. Which facts are markers is not shown."""
    return "\n\n".join(
        f'<record name="{name}">\n{records[name].text.strip()}\n</record>' for name in names
    )
