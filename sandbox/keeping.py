"""How much of what a run produces is kept, and how bytes become text that can be searched."""

import asyncio
import codecs
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from sandbox.constants import MEGABYTE

MOST_OUTPUT, ALL_OUTPUTS = 16 * MEGABYTE, 64 * MEGABYTE
MOST_SENT, ALL_SENT = 32 * MEGABYTE, 64 * MEGABYTE
"""For bodies, for responses and for patches, each apart."""
LEAST = 64_000
"""Kept of any one thing, however much went before."""

_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}
_PIECE = 1 << 16

T = TypeVar("T")


class Kept(NamedTuple):
    data: bytes
    whole: bool = True


@dataclass
class Allowance:
    """One run's allowance of bytes for one kind of thing, so that no kind crowds out another."""

    each: int
    left: int

    @classmethod
    def for_(cls, kind: Literal["outputs", "doors"]) -> "Allowance":
        return cls(MOST_OUTPUT, ALL_OUTPUTS) if kind == "outputs" else cls(MOST_SENT, ALL_SENT)

    @property
    def limit(self) -> int:
        return min(self.each, max(self.left, LEAST))

    def spend(self, size: int) -> None:
        self.left -= size

    def keep(self, data: bytes) -> Kept:
        """All of it, or else both ends."""
        limit, half = self.limit, self.limit // 2
        self.spend(min(limit, len(data)))
        if len(data) <= limit:
            return Kept(data)
        return Kept(data[:half] + gap(len(data) - 2 * half) + data[-half:], whole=False)


def gap(size: int) -> bytes:
    """For people and models to read. Checks go by an event's `cuts`."""
    return f"\n[... {size:,} bytes omitted ...]\n".encode()


def searchable(data: bytes) -> str:
    r"""UTF-8 where it is that, and any other byte as its own number, so that `\x89PNG` is found."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        pieces = (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
        texts = codecs.iterdecode(pieces, "utf-8", "surrogateescape")
        return "".join(text.translate(_LATIN_1) for text in texts)


async def storable(data: bytes) -> str:
    """As `searchable`, with U+FFFD for each NUL, as evidence holds it."""
    return await aside(lambda: searchable(data.replace(b"\0", "\ufffd".encode())), len(data))


async def aside(work: Callable[[], T], size: int) -> T:
    """Work on much text must not hold up the other runs."""
    return await asyncio.to_thread(work) if size > MEGABYTE else work()
