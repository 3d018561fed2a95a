"""The user's repository: where it is, and what it says of itself."""

import os
from dataclasses import dataclass
from pathlib import Path

from app.authoring.building.checkout import git
from app.authoring.building.checkout.addresses import without_user
from sandbox.errors import BadInput
from sandbox.layers.store import LayerStore
from sandbox.schema import digest


@dataclass(frozen=True)
class Submodule:
    name: str
    path: str
    url: str
    commit: str
    source: "SourceRepository | None"
    """None unless it is checked out, and has that commit."""


@dataclass(frozen=True)
class SourceRepository:
    root: Path
    """The top of its worktree or, if it is bare, its git folder."""
    bare: bool
    common: Path
    """The git folder that all its worktrees share."""
    object_format: str

    @classmethod
    def at(cls, folder: Path) -> "SourceRepository":
        """`folder` may be any folder in it."""
        asked = ["--is-inside-work-tree", "--show-object-format", "--git-common-dir"]
        answer = os.fsdecode(git.read(folder, "rev-parse", "--path-format=absolute", *asked))
        inside, object_format, common = answer.removesuffix("\n").split("\n", 2)
        if inside == "true":
            root = Path(git.ask(folder, "rev-parse", "--show-toplevel"))
            return cls(root, False, Path(common), object_format)
        if git.ask(folder, "config", "core.bare") == "false" and Path(common).name == ".git":
            return cls(Path(common).parent, False, Path(common), object_format)
        return cls(Path(common), True, Path(common), object_format)

    @classmethod
    def fetched(cls, url: str, store: LayerStore, commit: str = "") -> "SourceRepository":
        """A copy that is kept beside the layers. Nothing is fetched if it has `commit`."""
        name = f"clone-{digest(without_user(url))}"
        folder = store.subfolder("cache") / name
        with store.locked(name):
            if not (commit and folder.exists() and cls.at(folder).has(commit)):
                _fetch(url, folder)
        return cls.at(folder)

    def head(self) -> str:
        """Empty if there is no commit yet."""
        return git.ask(self.root, "rev-parse", "-q", "--verify", "HEAD^{commit}")

    def has(self, name: str, kind: str = "commit") -> bool:
        return git.ask(self.root, "cat-file", "-t", name) == kind

    def usual_branch(self) -> str:
        """The one that the team's work lands on."""
        if shared := git.ask(self.root, "symbolic-ref", "-q", "refs/remotes/origin/HEAD"):
            return shared.removeprefix("refs/remotes/origin/")
        current = git.ask(self.root, "symbolic-ref", "-q", "HEAD")
        known = git.ask(self.root, "for-each-ref", "--format=%(refname)", "refs/heads").split()
        usual = [current] * self.bare + ["refs/heads/main", "refs/heads/master"]
        found = next((ref for ref in usual if ref in known), current or "main")
        return found.removeprefix("refs/heads/")

    def remotes(self, *, plain: bool = False) -> dict[str, str]:
        """An address here may hold a token. Unless it is `plain`, `insteadOf` applies to it."""
        found = {}
        for name in git.ask(self.root, "remote").split():
            asked = ("config", f"remote.{name}.url") if plain else ("remote", "get-url", "--", name)
            found[name] = git.ask(self.root, *asked)
        return found

    def tags(self) -> list[tuple[bytes, str]]:
        """Each one's ref and object."""
        listing = git.read(
            self.root, "for-each-ref", "--format=%(refname) %(objectname)", "refs/tags"
        )
        return [(ref, sha.decode()) for ref, sha in map(bytes.split, listing.splitlines())]

    def shallow(self) -> list[str]:
        """The commits whose parents a shallow clone lacks."""
        file = self.common / "shallow"
        return file.read_text().split() if file.exists() else []

    def lfs_folder(self) -> Path:
        storage = git.ask(self.root, "config", "--type=path", "lfs.storage") or "lfs"
        return self.common / storage / "objects"

    def listing(self, commit: str) -> dict[str, tuple[str, str]]:
        """The mode and object of each path."""
        listing = git.read(self.root, "ls-tree", "-rz", "--full-tree", commit) if commit else b""
        rows = (os.fsdecode(row).partition("\t") for row in listing.split(b"\0")[:-1])
        return {path: (about[:6], about.rpartition(" ")[2]) for about, _, path in rows}

    def content(self, commit: str, path: str) -> bytes | None:
        try:
            return git.read(self.root, "cat-file", "blob", f"{commit}:{path}")
        except BadInput:
            return None

    def submodules(self, commit: str) -> list[Submodule]:
        settings = git.ask(self.root, "config", "-z", "--list", f"--blob={commit}:.gitmodules")
        said = dict(row.partition("\n")[::2] for row in settings.split("\0"))
        names = {
            value.rstrip("/"): key.removeprefix("submodule.").removesuffix(".path")
            for key, value in said.items()
            if key.startswith("submodule.") and key.endswith(".path")
        }
        found = []
        for path, (mode, sha) in self.listing(commit).items():
            if mode == "160000":
                name = names.get(path, path)
                url = said.get(f"submodule.{name}.url", "")
                found.append(Submodule(name, path, url, sha, self._checked_out(path, sha)))
        return found

    def _checked_out(self, path: str, commit: str) -> "SourceRepository | None":
        folder = self.root / path
        if self.bare or not (folder / ".git").exists() or not git.ask(folder, "rev-parse", "HEAD"):
            return None
        inner = SourceRepository.at(folder)
        below = inner.root != self.root and inner.root.is_relative_to(self.root)
        return inner if below and inner.has(commit) else None


def _fetch(url: str, folder: Path) -> None:
    """With the user's own git settings, for their credentials. The address is not stored."""
    env, no_hooks = git.users_environment(), ("-c", f"core.hooksPath={os.devnull}")
    folder.mkdir(exist_ok=True)
    git.own(folder, "init", "-q", "--bare", "--template=")
    try:
        heads = git.run(folder, ("ls-remote", "--symref", "--", url, "HEAD"), env).split()
        refs = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        quiet = ("-q", "--prune", "--no-write-fetch-head", "--no-auto-gc", "--update-shallow")
        git.run(folder, (*no_hooks, "fetch", *quiet, "--", url, *refs), env)
    except BadInput as error:
        said = str(error).partition(f"{folder}: ")[2].replace(url, without_user(url))
        raise BadInput(
            f"{without_user(url)} cannot be fetched: {said}\nSee that `git clone` works with it."
        ) from None
    if heads[:1] == [b"ref:"]:
        git.own(folder, "symbolic-ref", "HEAD", os.fsdecode(heads[1]))
