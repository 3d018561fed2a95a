"""Taking from a run's files all that could make git run a command, or bend its output."""

import re
from collections.abc import Iterator, Mapping

from sandbox import files
from sandbox.constants import HOME
from sandbox.files import Tree
from sandbox.layers.view import View

_Keys = Mapping[str, tuple[str, ...]]

_HARMLESS: _Keys = {
    "core": ("repositoryformatversion", "bare", "filemode"),
    "remote": ("url", "pushurl", "fetch"),
    "branch": ("remote", "merge"),
    "user": ("name", "email"),
}
# Without the first two, git would read each file of a layer to learn that it is unchanged.
_OVER_LAYERS: _Keys = {
    **_HARMLESS,
    "core": (*_HARMLESS["core"], "checkstat", "trustctime"),
    "extensions": ("objectformat",),
    "submodule": ("url", "active"),
}
_PART = re.compile(r"(?s)(.*)/(?:config|info|info/attributes|objects|refs)")


def disarmed(view: View) -> Tree:
    """What to lay over a view.

    A setting that the agent left alone is stripped too, since it may name a file that it did not.
    """
    touched = {found[1] for path in view.differences if (found := _PART.fullmatch(path))}
    stripped = {}
    for folder in touched.union(_in_layers(view)):
        if not (view.node(f"{folder}/objects") and view.node(f"{folder}/refs")):
            continue
        if (config := view.get(f"{folder}/config")) and config.kind != b"d":
            text = config.data.decode(errors="replace")
            kept = _harmless(text, _OVER_LAYERS if view.layers else _HARMLESS)
            stripped[f"{folder}/config"] = files.file(kept if config.kind == b"f" else "")
        if (node := view.node(f"{folder}/info/attributes")) and not node.is_folder:
            stripped[f"{folder}/info/attributes"] = files.file("")
    return stripped


def _in_layers(view: View) -> Iterator[str]:
    """The folders in which the repository's layer may keep git's own files."""
    layer = View([one for one in view.layers if one.info.kind == "repository"])
    for path, _ in layer.walk(HOME, lambda path, _: not layer.node(f"{path}/.git")):
        if layer.node(folder := f"{path}/.git"):
            modules = layer.walk(f"{folder}/modules", lambda path, _: not _is_store(layer, path))
            yield from (folder, *(path for path, node in modules if node.is_folder))


def _is_store(view: View, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return name != "modules" and view.node(f"{folder}/HEAD") is not None


def _harmless(config: str, harmless: _Keys) -> str:
    kept: list[str] = []
    keys: tuple[str, ...] = ()
    for line in config.split("\n"):
        if line.lstrip().startswith("["):
            section = re.fullmatch(r'\s*\[(\w+)( "[^"\\]*")?\]\s*', line)
            keys = harmless.get(section[1].lower(), ()) if section else ()
            kept += [line] if keys else []
        elif line.partition("=")[0].strip().lower() in keys and "\\" not in line:
            kept.append(line)
    return "\n".join(kept) + "\n"
