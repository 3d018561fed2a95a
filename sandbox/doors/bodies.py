"""Recording what was sent through a door and what came back, whole and opened."""

from collections.abc import Mapping, Sequence

from sandbox import opener
from sandbox.box import Box
from sandbox.constants import MEGABYTE
from sandbox.evidence import Cut, Request
from sandbox.keeping import Allowance, storable
from sandbox.unpacking import Unpacked, unpack

_MOST_DECODED_HERE = MEGABYTE
_FOUND_BY_SIGN = ("", "identity", "gzip", "x-gzip", "zstd")


class BodyRecorder:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._sent, self._opened, self._answered = (Allowance.for_("doors") for _ in range(3))

    async def sent(
        self, event: Request, parts: Sequence[bytes], headers: Mapping[str, str], *, whole: bool
    ) -> None:
        """`parts` is a body, or the files that a program was given."""
        body = b"\n".join(parts)
        kept = self._sent.keep(body)
        event.body = await storable(kept.data)
        if not kept.whole:
            event.cuts.append(Cut(part="body"))
            return
        encoding = headers.get("content-encoding", "").strip().lower()
        form = "x-www-form-urlencoded" in headers.get("content-type", "")
        kind = opener.DEFLATED if encoding == "deflate" else opener.FORM if form else opener.SENT
        opened = [await self._open(part, kind) for part in parts]
        if (plain := b"\n".join(part.data for part in opened)) != body:
            event.unpacked = await storable(plain)
        troubles = {part.trouble for part in opened}
        if "size" in troubles or not whole:
            event.cuts.append(Cut(part="body"))
        elif "sealed" in troubles or (body and encoding not in (*_FOUND_BY_SIGN, "deflate")):
            event.cuts.append(Cut(part="body", why="sealed"))

    async def answered(self, event: Request, response: bytes, *, whole: bool = True) -> None:
        kept = self._answered.keep(response)
        event.response = await storable(kept.data)
        if not (whole and kept.whole):
            event.cuts.append(Cut(part="response"))

    async def _open(self, data: bytes, kind: bytes) -> Unpacked:
        """Most bodies are short text, and need no process."""
        opened = None
        if len(data) <= _MOST_DECODED_HERE:
            plain = opener.decoded(data, kind)
            opened = None if opener.looks_packed(plain, kind) else Unpacked(plain)
        if opened is None:
            [opened] = await unpack(self._box, [data], kind, self._opened.limit)
        if opened.data == data:
            return opened
        kept = self._opened.keep(opened.data)
        return Unpacked(kept.data, opened.trouble if kept.whole else "size")
