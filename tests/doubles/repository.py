"""A team's own git repository, as `init` finds it."""

import random
import string
import subprocess
from pathlib import Path

from app.authoring.building.progress import BuildProgress
from app.authoring.building.repository import make_repository
from prompts.recipe import Repository
from prompts.world import World
from sandbox.layers.store import LayerStore

RULES = """\
# Tern

Tern sells ferry tickets. Fares are in `fares.txt`.

## Working here

- The timetable comes from the harbour's feed.
- Add a line to `CHANGELOG.md` whenever you change a fare. Earned 2026-03-04: a fare rose and
  nobody could say when.
- Never push to `main` on a Friday.
"""
FILES = {"CLAUDE.md": RULES, "fares.txt": "adult 12\nchild 6\n", "CHANGELOG.md": "# Changes\n"}


def git(folder, *arguments):
    settings = ["user.name=Noor", "user.email=noor@tern.test", "commit.gpgsign=false"]
    # For root, a layer belongs to another user.
    settings.append("safe.directory=*")
    argv = [
        "git",
        "--no-optional-locks",
        "-C",
        str(folder),
        *(word for one in settings for word in ("-c", one)),
    ]
    return subprocess.run([*argv, *arguments], check=True, capture_output=True, text=True).stdout


def repository(name="tern", files=FILES, branch="main"):
    folder = Path(name)
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", branch)
    if files:
        commit(folder, files)
    return folder


def commit(folder, files, message="Work"):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    git(folder, "add", "-Af")
    git(folder, "commit", "-qm", message)
    return git(folder, "rev-parse", "HEAD").strip()


def made_up(length, seed=0, letters=string.ascii_letters + string.digits):
    """Text that looks like a secret, so that none stands in the source."""
    return "".join(random.Random(seed).choices(letters, k=length))


def token(seed=0):
    """Shaped as one of GitLab's."""
    return "glpat-" + made_up(20, seed)


def add_submodule(parent, child, path, url=None):
    """Checked out, with those below it. `url` is what .gitmodules then says."""
    local = ("-c", "protocol.file.allow=always", "submodule", "-q")
    git(parent, *local, "add", str(Path(child).absolute()), path)
    git(parent, *local, "update", "--init", "--recursive")
    if url:
        git(parent, "config", "-f", ".gitmodules", f"submodule.{path}.url", url)
    commit(parent, {})


def layer_of(source, **fields):
    """The repository layer, its checkout on this machine, and what its build said."""
    world = World(workdir="~/tern", repository=Repository(path=str(source), **fields))
    progress = BuildProgress()
    layer = make_repository(world, Path(), LayerStore.local(), progress)
    return layer, layer.files / "home/dev/tern", "\n".join(progress.notes)


def everything(checkout):
    """Each file below it, and each object of each repository there, unpacked."""
    paths = [path for path in checkout.rglob("*") if path.is_file() and not path.is_symlink()]
    read = [path.read_bytes() for path in paths]
    for folder in {path.parents[2] for path in paths if path.suffix == ".pack"}:
        argv = ["git", f"--git-dir={folder}", "cat-file", "--batch-all-objects", "--batch"]
        read.append(subprocess.run(argv, check=True, capture_output=True).stdout)
    return b"".join(read)


def untouched(folder):
    """What must be the same after a repository has only been read."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
