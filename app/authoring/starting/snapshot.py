"""A small copy of a repository's last commit, read from git's objects and never its worktree."""

import os
import posixpath
import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from prompts.rules.files import is_rule_file
from sandbox.errors import BadInput, Fault
from sandbox.masking import without_keys

MOST_FILE_BYTES = 512 << 10
MOST_BYTES = 8 << 20
MOST_FILES = 1500

_CREDENTIALS = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:\.(?!example$|sample$|template$)[^/]*)?|\.(?:netrc|pypirc|npmrc|pgpass)"
    r"|\.?(?:git-)?credentials(?:\.json)?|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]*\.(?:p12|pfx|jks))$"
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s+[\w+/:]{8}")
_NAMES_REMOTES = (".gitmodules", ".lfsconfig")
_LINK, _SUBMODULE, _PROGRAM = "120000", "160000", "100755"


@dataclass
class Snapshot:
    root: Path
    commit: str | None
    """None for a repository with no commit yet."""
    branch: str
    remotes: list[str]
    """Only their names: an address may hold a token."""
    files: dict[str, bytes] = field(default_factory=dict)
    programs: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Paths, by what was done about them."""


def take(source: Path, secrets: Sequence[str] = ()) -> Snapshot:
    if not source.is_dir():
        raise BadInput(f"--from: {source} is not a folder. Give a git repository on this machine.")
    bare = _ask(source, "rev-parse", "--is-bare-repository") == "true"
    try:
        found = _git(source, "rev-parse", "--absolute-git-dir" if bare else "--show-toplevel")
    except BadInput as error:
        raise BadInput(f"{error}\nRun this in a git repository, or give --from REPO.") from None
    root = Path(os.fsdecode(found).removesuffix("\n"))
    shared = _ask(root, "symbolic-ref", "-q", "refs/remotes/origin/HEAD")
    branch = shared.removeprefix("refs/remotes/origin/") or _usual_branch(root)
    commit = _ask(root, "rev-parse", "-q", "--verify", "HEAD^{commit}") or None
    snapshot = Snapshot(root, commit, branch, _ask(root, "remote").split())
    chosen = _choose(snapshot) if commit else []
    for (path, mode, _), data in zip(chosen, _blobs(root, [c[2] for c in chosen]), strict=True):
        _keep(snapshot, path, mode, data, secrets)
    for path, target in list(snapshot.links.items()):
        # Rules are looked for by a file's name, which the target of this link lacks.
        real = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        if is_rule_file(path) and not is_rule_file(real) and real in snapshot.files:
            snapshot.files[path] = snapshot.files[real]
            del snapshot.links[path]
    return snapshot


def _usual_branch(root: Path) -> str:
    known = _ask(root, "for-each-ref", "--format=%(refname)", "refs/heads").split()
    usual = [ref for ref in ("refs/heads/main", "refs/heads/master") if ref in known]
    current = _ask(root, "symbolic-ref", "-q", "HEAD") or "main"
    return (usual[0] if usual else current).removeprefix("refs/heads/")


def _choose(snapshot: Snapshot) -> list[tuple[str, str, str]]:
    """Paths, modes and objects. Rule files come first, then what lies nearest the top."""
    listed = []
    for entry in _git(snapshot.root, "ls-tree", "-rlz", "--full-tree", "HEAD").split(b"\0")[:-1]:
        about, _, name = entry.partition(b"\t")
        mode, _, sha, size = about.decode().split()
        length = int(size) if size.isdigit() else 0
        listed.append((name.decode(errors="replace"), mode, sha, length))
    listed.sort(key=lambda one: (not is_rule_file(one[0]), one[0].count("/"), one[3]))
    chosen: list[tuple[str, str, str]] = []
    room = MOST_BYTES
    for path, mode, sha, length in listed:
        reason = _objection(path, mode, length)
        if not reason and (length > room or len(chosen) >= MOST_FILES):
            reason = f"to keep the world under {MOST_BYTES >> 20} MB and {MOST_FILES:,} files"
        if reason:
            snapshot.remarks[f"Left out, {reason}"].append(path)
        else:
            chosen.append((path, mode, sha))
            room -= length
    return chosen


def _objection(path: str, mode: str, size: int) -> str | None:
    parts = path.lower().split("/")
    if mode == _SUBMODULE:
        return "as a submodule"
    if path in _NAMES_REMOTES:
        return "since it names real remotes"
    if _CREDENTIALS.search(path):
        return "since it may hold credentials"
    if {"", ".", "..", ".git", "__pycache__"} & set(parts) or re.search("[\0-\x1f\ufffd]", path):
        return "since a world cannot hold its name"
    return f"as over {MOST_FILE_BYTES >> 10} KB" if size > MOST_FILE_BYTES else None


def _keep(snapshot: Snapshot, path: str, mode: str, data: bytes, secrets: Sequence[str]) -> None:
    if mode == _LINK:
        snapshot.links[path] = data.decode(errors="replace")
        return
    if _PRIVATE_KEY.search(data):
        snapshot.remarks["Left out, since it may hold credentials"].append(path)
        return
    text = data.decode(errors="surrogateescape")
    snapshot.files[path] = without_keys(text, secrets).encode(errors="surrogateescape")
    if snapshot.files[path] != data:
        snapshot.remarks["A key was removed from the copy"].append(path)
    if mode == _PROGRAM:
        snapshot.programs.add(path)


def _blobs(root: Path, objects: Sequence[str]) -> list[bytes]:
    asked = "".join(f"{sha}\n" for sha in objects).encode()
    output, at, blobs = _git(root, "cat-file", "--batch", given=asked), 0, []
    for _ in objects:
        start = output.index(b"\n", at) + 1
        size = output[at:start].split()[-1]
        if not size.isdigit():
            raise BadInput(f"{root} lacks some files of its last commit. Use a full clone.")
        blobs.append(output[start : start + int(size)])
        at = start + int(size) + 1
    return blobs


def _ask(folder: Path, *arguments: str) -> str:
    """Empty if git has no answer."""
    try:
        return _git(folder, *arguments).decode(errors="replace").strip()
    except BadInput:
        return ""


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    # A hook's GIT_DIR would name another repository, and a partial clone would fetch into itself.
    env = {k: v for k, v in os.environ.items() if not re.match("GIT_(?!CONFIG|CEILING)", k)}
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments], input=given, capture_output=True, env=env
        )
    except FileNotFoundError:
        raise Fault("git was not found. Install it.") from None
    if done.returncode:
        raise BadInput(f"git cannot read {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
