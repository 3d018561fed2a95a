"""What a world's `image` names: a reference, an archive, a Dockerfile or a devcontainer.json."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import json5

from prompts.recipe import dockerfile
from sandbox.errors import BadInput
from sandbox.schema import digest

_STORED = re.compile(r"(oci|oci-archive|docker-archive):([^:]+)(:.*)?")
_LOOKS_LIKE_A_FILE = re.compile(r"^[./~]|(Docker|Container)file|\.(json|dockerfile)$")
_COPIED = re.compile(r"^\s*(?:COPY|ADD)\s+(?!.*--from=)(.*)", re.I | re.M)
_NEVER_COMPARED = {".git", "node_modules", ".venv", "__pycache__", "layers.json"}


@dataclass(frozen=True)
class ImageSource:
    reference: str = ""
    """With its transport, if it is stored in a file or a folder."""
    stored: Path | None = None
    dockerfile: Path | None = None
    context: Path = Path()
    arguments: dict[str, str] = field(default_factory=dict)
    target: str = ""
    env: dict[str, str] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    """The fields of a devcontainer.json that would add programs, and are not applied."""

    def fingerprint(self) -> str:
        """Of all that is on disk. It reads no file but the Dockerfile."""
        text, paths = "", [self.stored] if self.stored else []
        if self.dockerfile:
            text = self.dockerfile.read_text(errors="replace")
            paths = [self.context / name for name in _copied(text, self.context)]
        files = [
            (str(file), status.st_size, status.st_mtime_ns)
            for path in paths
            for file in _files(path)
            if (status := file.lstat())
        ]
        return digest([self.reference, text, files, self.arguments, self.target, self.env])


def read_source(image: str, folder: Path) -> ImageSource:
    """Paths are from `folder`."""
    if stored := _STORED.fullmatch(image):
        path = (folder / Path(stored[2]).expanduser()).absolute()
        if not path.exists():
            raise BadInput(f"image: there is no {path}. Give its path from {folder}.")
        return ImageSource(f"{stored[1]}:{path}{stored[3] or ''}", stored=path)
    if file := dockerfile(image, folder):
        file = file.resolve()
        if file.suffix == ".json":
            return _devcontainer(file)
        return ImageSource(dockerfile=file, context=file.parent)
    if _LOOKS_LIKE_A_FILE.search(image):
        raise BadInput(
            f"image: {image} is no file. Give the path of a Dockerfile or a devcontainer.json "
            f"from {folder}, or a reference such as node:22."
        )
    return ImageSource(_reference(image))


def _reference(text: str) -> str:
    if not re.fullmatch(r"\w[\w.:/@+-]*", text := text.removeprefix("docker://")):
        raise BadInput(f"image: {text!r} is no reference. Write one such as node:22.")
    return text


def _devcontainer(file: Path) -> ImageSource:
    try:
        said: dict[str, Any] = json5.loads(file.read_text("utf-8-sig"))
        build = said.get("build") or {}
        name = build.get("dockerfile") or said.get("dockerFile")
        # A value that names a variable of the host could carry a key into the layer.
        arguments, env = (
            {key: str(value) for key, value in (given or {}).items() if "${" not in str(value)}
            for given in (build.get("args"), said.get("containerEnv"))
        )
    except (ValueError, AttributeError) as error:
        raise BadInput(f"image: {file} is no devcontainer.json ({error}). Mend it.") from None
    unused = ["features"] * bool(said.get("features"))
    if name and (file.parent / name).is_file():
        return ImageSource(
            dockerfile=(file.parent / name).resolve(),
            context=(file.parent / (build.get("context") or said.get("context") or ".")).resolve(),
            arguments=arguments,
            target=build.get("target") or "",
            env=env,
            unused=unused,
        )
    if name or not said.get("image"):
        lacks = f"names {name}, which is not there" if name else "names no image or Dockerfile"
        raise BadInput(f"image: {file} {lacks}. Give the image or the Dockerfile itself.")
    return ImageSource(_reference(str(said["image"])), env=env, unused=unused)


def _copied(text: str, context: Path) -> list[str]:
    """What the Dockerfile may read of its context. Where that is unclear, it is all of it."""
    joined = re.sub(r"\\\r?\n", " ", text)
    lines = _COPIED.findall(joined)
    if "type=bind" in joined or any("$" in line.rpartition(" ")[0] for line in lines):
        return ["."]
    patterns = [
        word.lstrip("/") or "."
        for line in lines
        for word in re.findall(r'(?<=")[^",][^"]*(?=")|[^\s"\[\],]+', line)[:-1]
        if not word.startswith("--")
    ]
    found = (glob.glob(one, root_dir=context, include_hidden=True) for one in patterns)
    ignoring = [name for name in (".dockerignore",) if (context / name).exists()]
    return sorted({name for names in found for name in names}) + ignoring


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(set(folders) - _NEVER_COMPARED)
        yield from (Path(folder, name) for name in sorted(set(names) - _NEVER_COMPARED))
