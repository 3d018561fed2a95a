"""Getting an image's files and settings from podman, docker or skopeo, whichever works."""

import contextlib
import json
import shutil
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from app.authoring.building.image.source import ImageSource
from app.authoring.building.image.unpacking import unpack
from sandbox.errors import BadInput

Say = Callable[[str], None]
_ENGINES = ("podman", "docker")
_SECONDS = 60


def local_image(reference: str) -> tuple[str, str] | None:
    """An engine that has it already, and the image's id there."""
    for engine in filter(shutil.which, _ENGINES):
        if found := _answer([engine, "image", "inspect", "--format", "{{.Id}}", reference]):
            return engine, found
    return None


def working_engines() -> Iterator[str]:
    """Docker's client is often installed where its daemon does not run."""
    return (one for one in _ENGINES if shutil.which(one) and _answer([one, "version"]))


def pull(reference: str, say: Say) -> tuple[str, str] | None:
    """None if no engine works. Each engine has its own logins, so each is tried."""
    refusals = []
    for engine in working_engines():
        try:
            _run([engine, "pull", reference], say, f"{engine} cannot get {reference}")
        except BadInput as refusal:
            refusals.append(str(refusal))
        else:
            return local_image(reference)
    if refusals:
        raise BadInput("\n".join([*refusals, _CHECK_THE_NAME]))
    return None


_CHECK_THE_NAME = (
    "Check the image's name, with its registry in front, and log in there if it is private."
)


def build(source: ImageSource, say: Say) -> tuple[str, str]:
    if not (engine := next(working_engines(), None)):
        raise BadInput(
            f"image: building {source.dockerfile} needs podman, or docker with its daemon "
            "running. Install one (sudo apt-get install podman), or build it elsewhere and "
            "name the image."
        )
    options = [f"--build-arg={name}={value}" for name, value in source.arguments.items()]
    options += [f"--target={source.target}"] * bool(source.target)
    with tempfile.TemporaryDirectory() as folder:
        options += [f"--iidfile={folder}/id", f"--file={source.dockerfile}"]
        argv = [engine, "build", *options, str(source.context)]
        _run(argv, say, f"{engine} cannot build {source.dockerfile}")
        return engine, Path(folder, "id").read_text().strip()


def export(engine: str, image: str, root: Path, say: Say) -> dict[str, Any]:
    """Unpack it from a container that is never started. Gives the image's configuration."""
    what = f"{engine} cannot open the image"
    (said,) = json.loads(_output([engine, "image", "inspect", image], what))
    container = _output([engine, "create", "--pull=never", "--entrypoint=/bin/sh", image], what)
    try:
        with tempfile.TemporaryDirectory(dir=root.parent) as folder:
            _run([engine, "export", f"--output={folder}/files.tar", container], say, what)
            with open(f"{folder}/files.tar", "rb") as archive:
                unpack(archive, root, say)
    finally:
        _answer([engine, "rm", "--volumes", container])
    return {"os": said["Os"], "architecture": said["Architecture"], "config": said.get("Config")}


def copy(source: ImageSource, root: Path, say: Say) -> dict[str, Any]:
    """Unpack it with no engine, one archive after another. Gives the image's configuration."""
    if not shutil.which("skopeo"):
        needs = "skopeo" if source.stored else "podman, skopeo, or docker with its daemon running"
        raise BadInput(
            f"image: {source.reference} needs {needs}. Install it: sudo apt-get install skopeo"
        )
    name = source.reference if source.stored else f"docker://{source.reference}"
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        argv = ["skopeo", "--tmpdir", folder, "copy", "--dest-decompress", name, f"dir:{folder}/to"]
        _run(argv, say, f"skopeo cannot get {source.reference}", _CHECK_THE_NAME)
        manifest = json.loads(Path(folder, "to/manifest.json").read_bytes())
        settings, *archives = (
            Path(folder, "to", Path(blob["digest"].partition(":")[2]).name)
            for blob in (manifest["config"], *manifest["layers"])
        )
        for path in archives:
            with open(path, "rb") as archive:
                unpack(archive, root, say)
        return dict(json.loads(settings.read_bytes()))


def _answer(argv: Sequence[str]) -> str:
    """Empty if it fails."""
    with contextlib.suppress(BadInput):
        return _output(argv, "")
    return ""


def _output(argv: Sequence[str], failure: str) -> str:
    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(f"image: {failure}: {error}") from None
    if done.returncode:
        raise BadInput(f"image: {failure}: {done.stderr.strip()}")
    return done.stdout.strip()


def _run(argv: Sequence[str], say: Say, failure: str, remedy: str = "") -> None:
    last: deque[str] = deque(maxlen=12)
    with subprocess.Popen(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in filter(None, map(str.strip, process.stdout or ())):
                last.append(f"  {line}")
                say(line)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise BadInput("\n".join([f"image: {failure}:", *last, remedy]).rstrip())
