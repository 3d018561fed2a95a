"""Reading the JSON of a log that may be compressed, damaged or still being written."""

import contextlib
import io
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import zstandard
from pydantic_core import from_json

from app.agents.json_values import Json, string

ODD_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError)
"""What code raises on a record whose fields are not as their agent writes them."""
UNREADABLE = (OSError, EOFError, zstandard.ZstdError)
MOST_BYTES = 128 << 20
"""Of a line, or of a log that is one JSON document."""

_BOM = b"\xef\xbb\xbf"
_LATEST = 32e9
_DECODER = json.JSONDecoder(strict=False)


def head_of(path: Path, size: int = 1 << 16) -> bytes:
    with _opened(path) as file:
        return file.read(size).removeprefix(_BOM)


def lines_of(path: Path) -> Iterator[bytes]:
    """Of a line that is too long, only the beginning."""
    with _opened(path) as file:
        while line := file.readline(MOST_BYTES):
            if len(line) == MOST_BYTES:
                rest, line = line, line[: 1 << 20]
                while rest and not rest.endswith(b"\n"):
                    rest = file.readline(1 << 20)
            yield line


def records_in(line: bytes) -> tuple[list[Json], bytes]:
    """The objects on a line, and what is left that cannot be read.

    Two writers can put their records on one line, and a crash can leave NULs before one.
    """
    try:
        record = from_json(line, cache_strings="keys")
    except ValueError:
        pass
    else:
        return ([record], b"") if isinstance(record, dict) else ([], line)
    records, text = [], line.decode(errors="replace")
    with contextlib.suppress(ValueError, RecursionError):
        while (text := text.lstrip("\ufeff\0 \t\r\n")).startswith("{"):
            record, end = _DECODER.raw_decode(text)
            records.append(record)
            text = text[end:]
    return records, text.encode()


def document_of(path: Path) -> Json:
    """Raises `ValueError` unless the file is one JSON object, perhaps after a line of chatter."""
    if len(data := head_of(path, MOST_BYTES + 4)) > MOST_BYTES:
        raise ValueError(f"it is one JSON document of over {MOST_BYTES >> 20} MB")
    records, rest = records_in(data[max(data.find(b"{", 0, 200), 0) :])
    if rest or len(records) != 1:
        raise ValueError("it is not a whole JSON document")
    return records[0]


def decoded(value: Any) -> Any:
    """The object or list that a text spells, or else the value as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with contextlib.suppress(ValueError, RecursionError):
            return _DECODER.decode(value)
    return value


def seconds(value: Any) -> float | None:
    """From ISO 8601, which is UTC unless it says otherwise, or from milliseconds."""
    if isinstance(value, int | float):
        return value / 1000 if 0 < value < _LATEST * 1000 else None
    try:
        moment = datetime.fromisoformat(value)
        time = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (TypeError, ValueError):
        return None
    return time if 0 < time < _LATEST else None


def text_in(content: Any) -> str:
    """Of a text, or of a list of parts, without its pictures."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_in, content)))
    return string(content.get("text") if isinstance(content, dict) else content)


def _opened(path: Path) -> IO[bytes]:
    if path.suffix == ".zst":
        reader = zstandard.ZstdDecompressor().stream_reader(
            path.open("rb"), read_across_frames=True
        )
        return io.BufferedReader(reader)
    return path.open("rb", buffering=1 << 16)
