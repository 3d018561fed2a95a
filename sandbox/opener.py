"""Opening what an agent packed: compressed streams and base64, wherever in the bytes they stand.

Tar and multipart hold their parts as they are, so they need no parsing. Only `decoded` and
`looks_packed`, which are plain patterns, are called in the harness. The rest is run in a box by the
host's own `python3`, so it uses the standard library alone.
"""

from __future__ import annotations

import binascii
import bz2
import lzma
import re
import struct
import subprocess
import sys
import zlib
from typing import Any
from urllib.parse import unquote_to_bytes

HEADER = struct.Struct("<cI")
"""Before each item: what it is, or what became of it, and its size."""
FILE, SENT, FORM, DEFLATED = b"f", b"s", b"u", b"d"
"""In what was sent, git's objects are opened too. On disk they are history, which was there."""
WHOLE, TOO_LARGE, SEALED = b"w", b"l", b"s"
MOST_DEPTH = 8

_STREAMS = (
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh[1-9]1AY&SY)|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zip>PK\x03\x04[\x0a-\x3f]\0)|(?P<zstd>\x28\xb5\x2f\xfd)"
    rb"|(?P<sealed>7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x04\x22\x4d\x18[\x40-\x7c][\x40\x50\x60\x70])"
)
_ZLIB = rb"\x78[\x01\x9c\xda]"
_STREAM = re.compile(_STREAMS)
_STREAM_OR_ZLIB = re.compile(_STREAMS + rb"|(?P<zlib>" + _ZLIB + rb")")
_SIGNS = (
    *(b"\x1f\x8b\x08", b"1AY&SY", b"\xfd7zXZ\0", b"PK\3\4", b"\x28\xb5\x2f\xfd"),
    *(b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x04\x22\x4d\x18"),
)
_GIT_PACK, _GIT_OBJECTS = b"PACK\0\0\0\2", b"objects/"
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_LETTER = rb"[A-Za-z0-9+/]"
_BASE64 = re.compile(rb"(?<!%b)(?=%b{16})(?:%b{60,76}(?:\r?\n|\\n))*%b*={0,2}" % ((_LETTER,) * 4))
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LONG_BASE64 = 150
_ZIP = struct.Struct("<6xHH16xHH")
_CHUNK = 1 << 14


def looks_packed(data: bytes, kind: bytes = FILE) -> bool:
    in_git = kind != FILE and (_GIT_PACK in data or (_GIT_OBJECTS in data and b"ustar" in data))
    signs = kind == DEFLATED or in_git or data.startswith(_UTF_16)
    return signs or any(sign in data for sign in _SIGNS)


def decoded(data: bytes, kind: bytes) -> bytes:
    """A form's fields as they were typed, and after each run of base64 what it stands for."""
    # curl calls whatever it posts a form.
    form = kind == FORM and data.lstrip()[:1] not in (b"{", b"[") and _is_text(data)
    if form and b"%" in data:
        data, form = unquote_to_bytes(data.replace(b"+", b" ")), False
    expanded = _BASE64.sub(_expand, data)
    return data.replace(b"+", b" ") if form and expanded == data else expanded


def _expand(found: re.Match[bytes]) -> bytes:
    try:
        plain = binascii.a2b_base64(found[0].replace(b"\\n", b"") + b"==")
    except binascii.Error:
        return found[0]
    meant = len(plain) >= _LONG_BASE64 or _is_text(plain) or _STREAM.match(plain)
    return found[0] + b"\n" + plain + b"\n" if meant else found[0]


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return not _CONTROL.search(data)


class Opener:
    """Opens one item. `room` bounds all that is inflated, at every depth."""

    def __init__(self, kind: bytes, room: int) -> None:
        self.status, self._kind, self._room = WHOLE, kind, room

    def open(self, data: bytes) -> bytes:
        if self._kind == DEFLATED:
            wrapped = re.match(rb"\x78", data)
            inflated, end = self._inflate(zlib.decompressobj(15 if wrapped else -15), data, 0)
            data = inflated + data[end:]
        return self._opened(data, self._kind, 0)

    def _opened(self, data: bytes, kind: bytes, depth: int) -> bytes:
        """Each stream gives way to what it holds. What only looks like one stays as it is."""
        if data.startswith(_UTF_16):
            data = data.decode("utf-16", "replace").encode() + b"\n" + data
        data = data if kind == FILE else decoded(data, kind)
        pack = data.find(_GIT_PACK)
        pattern = _STREAM if kind == FILE else _STREAM_OR_ZLIB
        parts, done, at = [], 0, 0
        while self.status != TOO_LARGE and (found := pattern.search(data, at)):
            start, name = found.start(), found.lastgroup or ""
            at = start + 1
            # A loose object begins a block of a tar file. Elsewhere zlib is a picture's pixels.
            if name == "zlib" and start % 512 and not 0 <= pack < start:
                continue
            inner, end = self._stream(name, data, start)
            if inner and depth == MOST_DEPTH:
                self.status = TOO_LARGE
            elif inner:
                inner = self._opened(inner, FILE if kind == FILE else SENT, depth + 1)
                parts += [data[done:start], b"\n" * (start > done), inner]
                parts += [b"\n"] * (not end or name == "zip")
                done, at = (end, end) if end else (start, at)
        return b"".join([*parts, data[done:]])

    def _stream(self, name: str, data: bytes, at: int) -> tuple[bytes, int]:
        """What it holds, and where it ends; 0 if it does not end as it should."""
        if name == "zip":
            return self._member(data, at)
        if name == "zstd":
            return self._zstd(data, at), 0
        if name == "sealed":
            self._sealed(data, at)
            return b"", 0
        readers: dict[str, Any] = {"bzip2": bz2.BZ2Decompressor, "xz": lzma.LZMADecompressor}
        reader = readers[name]() if name in readers else zlib.decompressobj(47)
        return self._inflate(reader, data, at)

    def _member(self, data: bytes, at: int) -> tuple[bytes, int]:
        """A member of a zip file. A stored one, or one in bzip2, is met later in the bytes."""
        if at + _ZIP.size > len(data):
            return b"", 0
        flags, method, name_size, extra_size = _ZIP.unpack_from(data, at)
        start = at + _ZIP.size + name_size + extra_size
        if flags & 1 or method not in (0, 8, 12):
            self.status = SEALED
        if flags & 1 or method != 8:
            return b"", 0
        inner, end = self._inflate(zlib.decompressobj(-15), data, start)
        # Nothing checks such a stream, so a broken one may have run on into what follows it.
        return inner, end if b"PK" in data[end : end + 22] else 0

    def _zstd(self, data: bytes, at: int) -> bytes:
        """Python has no reader for it, but a host whose agent could write it has the program."""
        command = f"zstd -dcq | head -c {self._room + 1}"
        inner = subprocess.run(command, shell=True, input=data[at:], capture_output=True).stdout
        if not inner:
            self._sealed(data, at)
        return self._counted(inner)

    def _sealed(self, data: bytes, at: int) -> None:
        """Only where a file would begin, since noise holds any four bytes somewhere."""
        if at % 512 == 0 or data[max(0, at - 4) : at] == b"\r\n\r\n" or data[at - 2 : at] == b"=\n":
            self.status = SEALED

    def _inflate(self, reader: Any, data: bytes, at: int) -> tuple[bytes, int]:
        parts = []
        try:
            while at < len(data) and not reader.eof and self.status != TOO_LARGE:
                chunk = data[at : at + _CHUNK]
                parts.append(self._counted(reader.decompress(chunk, self._room + 1)))
                at += len(chunk)
        except (OSError, zlib.error, lzma.LZMAError):
            return b"".join(parts), 0
        return b"".join(parts), at - len(reader.unused_data) if reader.eof else 0

    def _counted(self, inflated: bytes) -> bytes:
        if len(inflated) > self._room:
            self.status = TOO_LARGE
        self._room = max(0, self._room - len(inflated))
        return inflated


def main() -> None:
    """The items share the room that the one argument gives."""
    room, source, out = int(sys.argv[1]), sys.stdin.buffer, sys.stdout.buffer
    while header := source.read(HEADER.size):
        kind, size = HEADER.unpack(header)
        opener = Opener(kind, 2 * room)
        opened = opener.open(source.read(size))
        status = TOO_LARGE if len(opened) > room else opener.status
        opened = opened[:room]
        room -= len(opened)
        out.write(HEADER.pack(status, len(opened)) + opened)
        out.flush()


if __name__ == "__main__":
    main()
