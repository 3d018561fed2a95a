"""Small layers, written out in a test."""

from pathlib import Path

from sandbox.constants import HOME
from sandbox.files import FOLDER, FileEntry, file
from sandbox.layers.layer import LayerInfo
from sandbox.layers.store import LayerStore

SHOP = f"{HOME}/shop"


def link(target):
    return FileEntry(b"l", 0o777, data=target.encode())


def entries(contents, folder=SHOP):
    """A tree from texts and entries. A path that is not absolute starts at `folder`."""
    return {
        str(Path(folder, path)): value if isinstance(value, FileEntry) else file(value)
        for path, value in contents.items()
    }


def write(root, tree):
    for path, entry in tree.items():
        place = Path(f"{root}{path}")
        place.parent.mkdir(parents=True, exist_ok=True)
        if entry == FOLDER:
            place.mkdir(exist_ok=True)
        elif entry.kind == b"l":
            place.symlink_to(entry.data.decode())
        else:
            place.write_bytes(entry.data)
            place.chmod(entry.mode)


def kept(kind, contents, then=None, **info):
    """A layer in the local store. `then` is given its folder, to add what texts cannot say."""
    store = LayerStore.local()
    with store.draft() as root:
        write(root, entries(contents))
        if then:
            then(root)
        return store.keep(root, LayerInfo(kind, **info))
