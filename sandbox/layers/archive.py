"""A layer as one file, for another machine: a gzipped tar of `layer.json`, then `files/`."""

import gzip
import json
import os
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import IO

from sandbox.constants import MEGABYTE
from sandbox.layers.content import MTIME
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layers.store import LayerStore, WrongContent

_INFO, _FILES = "layer.json", "files"


def pack(layer: Layer, sink: IO[bytes]) -> None:
    with (
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=sink, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w|", bufsize=MEGABYTE) as archive,
    ):
        archive.add(layer.files.parent / _INFO, _INFO, filter=_unsigned)
        archive.add(layer.files, _FILES, filter=_unsigned)


def _unsigned(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", MTIME
    return member


def unpack(source: IO[bytes], digest: str, store: LayerStore) -> Layer:
    """Raises `WrongContent` unless it is that layer. Nothing is written outside its draft."""
    with store.draft() as files:
        try:
            with gzip.open(source) as plain, tarfile.open(fileobj=plain, mode="r|") as archive:
                info = _info(archive)
                _extract(archive, files.parent)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
            raise WrongContent(f"What it holds as {digest} is no layer: {error}.") from None
        return store.keep(files, info, expected=digest)


def _info(archive: tarfile.TarFile) -> LayerInfo:
    first = archive.next()
    fits = first and first.name == _INFO and first.isreg() and first.size < 64 * MEGABYTE
    if not (first and fits and (file := archive.extractfile(first))):
        raise ValueError(f"it does not begin with {_INFO}")
    try:
        return LayerInfo(**json.load(file))
    except TypeError:
        raise ValueError(f"this release cannot read its {_INFO}") from None


def _extract(archive: tarfile.TarFile, parent: Path) -> None:
    """Each entry must be new and lie in a folder made here, so no link is ever followed.

    tarfile's own filters will not do: an image's links are absolute, and lead out of its folder.
    """
    folders, regular = {_FILES}, set[str]()
    while member := archive.next():
        above, _, own = member.name.rpartition("/")
        if member.name == _FILES:
            continue
        path = f"{parent}/{member.name}"
        if above not in folders or own in ("", ".", "..") or os.path.lexists(path):
            raise ValueError(f"{member.name!r} is out of place")
        if member.isdir():
            os.mkdir(path)
            os.chmod(path, member.mode & 0o755 | 0o700)
            folders.add(member.name)
        elif member.issym():
            os.symlink(member.linkname, path)
        elif member.islnk() and member.linkname in regular:
            os.link(f"{parent}/{member.linkname}", path)
        elif member.isreg() and (content := archive.extractfile(member)):
            with open(path, "xb") as file:
                shutil.copyfileobj(content, file, MEGABYTE)
            os.chmod(path, member.mode & 0o755)
            os.utime(path, (MTIME, MTIME))
            regular.add(member.name)
        else:
            raise ValueError(f"{member.name!r} is no file, folder or link")
