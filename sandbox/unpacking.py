"""Having a box open what an agent packed, so that no decompressor reads its bytes out here."""

from collections.abc import Sequence
from importlib import resources
from typing import Literal, NamedTuple

from sandbox import opener
from sandbox.box import Box
from sandbox.constants import PYTHON

Trouble = Literal["size", "sealed"]

_TROUBLES: dict[bytes, Trouble] = {opener.TOO_LARGE: "size", opener.SEALED: "sealed"}
_SECONDS = 120


class Unpacked(NamedTuple):
    data: bytes
    trouble: Trouble | None = None
    """Why that is not all of it."""


async def unpack(box: Box, items: Sequence[bytes], kind: bytes, room: int) -> list[Unpacked]:
    """`kind` is one of `opener`'s. The items share `room`, and the small ones have first call."""
    order = sorted(range(len(items)), key=lambda at: len(items[at]))
    source = resources.files("sandbox").joinpath("opener.py").read_text()
    result = await box.run(
        [PYTHON, "-I", "-S", "-c", source, str(room)],
        cwd="/",
        stdin=b"".join(opener.HEADER.pack(kind, len(items[at])) + items[at] for at in order),
        seconds=_SECONDS,
        limit=room + opener.HEADER.size * len(items) + 2,
        merge=False,
    )
    unpacked, read = [Unpacked(b"", "size")] * len(items), 0
    for at in order:
        if read + opener.HEADER.size > len(result.stdout):
            break
        status, size = opener.HEADER.unpack_from(result.stdout, read)
        read += opener.HEADER.size + size
        data = result.stdout[read - size : read]
        unpacked[at] = Unpacked(data, _TROUBLES.get(status) if len(data) == size else "size")
    return unpacked
