"""Making what a fresh clone of one commit would be, with its submodules."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from app.authoring.building.checkout import addresses, git, lfs
from app.authoring.building.checkout.git_folder import (
    GitSettings,
    IndexEntry,
    protect_pack,
    section,
    write_index,
    write_refs,
    write_settings,
)
from app.authoring.building.checkout.history import GitHistory, TakenObjects
from app.authoring.building.checkout.objects import Objects
from app.authoring.building.checkout.omissions import Omission, Omissions
from app.authoring.building.checkout.source import SourceRepository, Submodule
from app.authoring.building.progress import BuildProgress
from sandbox.layers.content import MTIME

_CORE = {
    "repositoryformatversion": "0",
    "filemode": "true",
    "bare": "false",
    "logallrefupdates": "true",
    # An overlay gives each file another inode and ctime in every run.
    "checkStat": "minimal",
    "trustctime": "false",
}


@dataclass(frozen=True)
class Clone:
    """One repository of a world: the outermost, or a submodule."""

    source: SourceRepository
    commit: str
    branch: str
    remotes: Mapping[str, str]
    """With the addresses that they have inside."""
    prefix: str = ""
    """A submodule's path from the top of the outermost, with a final `/`."""

    def submodules(self) -> Iterator[tuple[Submodule, "Clone | None"]]:
        for one in self.source.submodules(self.commit):
            path, origin = self.prefix + one.path, self.remotes.get("origin", "")
            remotes = {"origin": addresses.of_submodule(one.url, origin, one.path).url}
            if one.source and _is_plain(one.path):
                branch = one.source.usual_branch()
                yield one, Clone(one.source, one.commit, branch, remotes, f"{path}/")
            else:
                yield one, None

    def with_submodules(self) -> Iterator["Clone"]:
        yield self
        for _, inner in self.submodules():
            yield from inner.with_submodules() if inner else ()


class Cloner:
    def __init__(self, selection: TakenObjects, scratch: Path, progress: BuildProgress) -> None:
        self._selection, self._scratch, self._progress = selection, scratch, progress
        self.omissions = Omissions()

    def make(self, clone: Clone, worktree: Path, folder: Path) -> Mapping[str, str]:
        """`folder` becomes its git folder. Gives the id that each commit has there."""
        settings: GitSettings = {"core": dict(_CORE), "gc": {"auto": "0"}}
        if clone.source.object_format != "sha1":
            settings["core"]["repositoryformatversion"] = "1"
            settings["extensions"] = {"objectformat": clone.source.object_format}
        for made in ("objects/pack", "objects/info", "refs/heads", "refs/tags", "hooks", "info"):
            (folder / made).mkdir(parents=True)
        worktree.mkdir(parents=True, exist_ok=True)
        if clone.prefix:
            settings["core"]["worktree"] = os.path.relpath(worktree, folder)
            link = f"gitdir: {os.path.relpath(folder, worktree)}\n"
            (worktree / ".git").write_bytes(os.fsencode(link))
        inner = self._make_submodules(clone, worktree, folder, settings)
        with tempfile.TemporaryDirectory(dir=self._scratch) as aside:
            commits = self._copy_history(clone, Path(aside, "objects"), folder, inner)
        for name, url in clone.remotes.items():
            fetch = f"+refs/heads/*:refs/remotes/{name}/*"
            settings[section("remote", name)] = {"url": url, "fetch": fetch}
        if "origin" in clone.remotes:
            upstream = {"remote": "origin", "merge": f"refs/heads/{clone.branch}"}
            settings[section("branch", clone.branch)] = upstream
        write_settings(folder, settings)
        if self._check_out(clone, worktree, folder):
            write_settings(folder, settings | lfs.SETTINGS)
        return commits

    def _make_submodules(
        self, clone: Clone, worktree: Path, folder: Path, settings: GitSettings
    ) -> dict[str, str]:
        commits: dict[str, str] = {}
        for one, inner in clone.submodules():
            path = clone.prefix + one.path
            if self._selection.leaves_out(path):
                continue
            if inner is None:
                self.omissions.add(Omission.SUBMODULE, path)
                continue
            name = one.name if _is_plain(one.name) else one.path
            commits |= self.make(inner, worktree / one.path, folder / "modules" / name)
            url = inner.remotes["origin"]
            settings[section("submodule", one.name)] = {"active": "true", "url": url}
        return commits

    def _copy_history(
        self, clone: Clone, aside: Path, folder: Path, submodules: Mapping[str, str]
    ) -> Mapping[str, str]:
        def show(done: int, total: int) -> None:
            if done % 50 == 0:
                self._progress.doing(f"Looking for credentials: {done:,} of {total:,} commits")

        with Objects.of(clone.source, aside) as objects:
            history = GitHistory(objects, self._selection, self.omissions, clone.prefix, submodules)
            tip = history.rewrite(clone.commit or _first_commit(objects), show)
            tags = ((ref, history.tag(ref, sha)) for ref, sha in clone.source.tags())
            refs = {ref: tag for ref, tag in tags if tag}
            ends = sorted(filter(None, map(history.commits.get, clone.source.shallow())))
            objects.end_history_at(ends)
            self._progress.doing("Packing the history")
            tips = [tip, *sorted({sha for sha, _ in refs.values()})]
            objects.pack(tips, history.size, folder / "objects/pack")
        for pack in folder.glob("objects/pack/*.pack"):
            protect_pack(pack, clone.source.object_format)
        if ends:
            (folder / "shallow").write_text("".join(f"{sha}\n" for sha in ends))
        homes = ["heads", *(f"remotes/{name}" for name in clone.remotes)]
        refs |= {os.fsencode(f"refs/{home}/{clone.branch}"): (tip, tip) for home in homes}
        write_refs(folder, refs)
        head = tip if clone.prefix else f"ref: refs/heads/{clone.branch}"
        (folder / "HEAD").write_bytes(os.fsencode(f"{head}\n"))
        if "origin" in clone.remotes:
            (folder / "refs/remotes/origin").mkdir(parents=True)
            shared = f"ref: refs/remotes/origin/{clone.branch}\n"
            (folder / "refs/remotes/origin/HEAD").write_bytes(os.fsencode(shared))
        return history.commits

    def _check_out(self, clone: Clone, worktree: Path, folder: Path) -> bool:
        """Tells whether LFS keeps any of the files."""
        self._progress.doing("Checking out")
        git.own(worktree, "read-tree", "HEAD")
        git.own(worktree, "checkout-index", "--all", "--force")
        entries = []
        for row in git.own(worktree, "ls-files", "--stage", "-z").split(b"\0")[:-1]:
            about, _, path = row.partition(b"\t")
            mode, sha, _ = about.decode().split()
            entries.append(IndexEntry(path, int(mode, 8), sha))
        if pointers := lfs.pointers(worktree, [entry.path for entry in entries]):
            large = lfs.LargeFiles(clone.source.lfs_folder(), folder)
            for name, oid in pointers.items():
                path_from_top = clone.prefix + name
                large.put(worktree / name, oid, path_from_top, self._selection, self.omissions)
        write_index(folder, worktree, entries, clone.source.object_format)
        return bool(pointers)


@contextlib.contextmanager
def usual_modes() -> Iterator[None]:
    """A layer's digest covers its modes, which would otherwise follow the user's umask."""
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)


def _first_commit(objects: Objects) -> str:
    """For a repository with none, in which little of git would work."""
    person = f"dev <dev@devbox> {MTIME} +0000"
    text = f"tree {objects.write('tree', b'')}\nauthor {person}\ncommitter {person}\n\nBegin\n"
    return objects.write("commit", text.encode())


def _is_plain(path: str) -> bool:
    return not {"", ".", "..", ".git"} & set(path.lower().split("/"))
