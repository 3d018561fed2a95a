"""Which version in Langfuse a file descends from.

Nothing is kept on the side. The answer comes from what any clone has: the marks on pushed versions,
the file's history in git, and the comment that a pull leaves in the file. Where those cannot tell,
the file is taken not to have seen a version, so that a push never buries one.
"""

import re
import socket
import subprocess
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from sandbox.schema import digest
from sync.versions import PushMark, Version

_COMMITS = 200


class Lineage:
    """A file, and its past as far as git knows it."""

    def __init__(self, path: Path, content_of: Callable[[str], str | None]) -> None:
        self._path, self._content_of = path.resolve(), content_of
        self.origin = digest([socket.gethostname(), str(self._path.parent)])[:8]

    @cached_property
    def head(self) -> str | None:
        """None outside git, and for a file that git ignores, such as an installed one."""
        ignored = self._git("check-ignore", "-q", self._path.name) is not None
        return None if ignored else (self._git("rev-parse", "HEAD") or "").strip() or None

    @property
    def dirty(self) -> bool:
        return bool(self.head and self._git("status", "--porcelain", "--", self._path.name))

    @property
    def blindness(self) -> str | None:
        """Why a push that the file does descend from may not be seen, and the remedy."""
        if self.head is None:
            return "The files are outside git, so their history is not known. Keep them in git."
        if self._cut_parents:
            return (
                "This clone is shallow, so it cannot see earlier pushes. Run `git fetch "
                "--unshallow`; in GitHub Actions, check out with `fetch-depth: 0`."
            )
        return None

    def base(self, content: str, versions: list[Version], pulled: Version | None) -> Version | None:
        """The newest version that the file, now holding `content`, has taken in."""
        versions = [v for at, v in enumerate(versions) if not _crossed(v, versions[at + 1 :])]
        states = [*(state for _, state in self._past), content]
        base, position, missed_edit = None, 0, False
        for version in versions:
            mark = version.mark
            if mark:
                position = max(position, self._position(mark))
                missed_edit &= not mark.forced
            # Order matters: a version that goes back to an old text is not seen for having been.
            in_git = version.content in states[position:]
            if in_git:
                position = states.index(version.content, position)
            named = version.number, version.content
            was_pulled = pulled and (pulled.number, pulled.content) == named
            if in_git or was_pulled or (mark and not missed_edit and self._follows(mark)):
                base, missed_edit = version, False
            elif not mark:
                missed_edit = True
        return base

    def _follows(self, mark: PushMark) -> bool:
        """Whether the file is known to descend from a push whose content git does not show here."""
        if mark.commit in self._cut_parents and not mark.dirty:
            return True
        # Pushed from this folder, then edited again; unless another checkout now stands here.
        return mark.origin == self.origin and (not mark.commit or self._is_ancestor(mark.commit))

    @cached_property
    def _past(self) -> list[tuple[str, str | None]]:
        """Each commit that changed the file, oldest first, with the content that it left."""
        if self.head is None:
            return []
        options = ["--follow", "--name-only", "--format=%x00%H", f"-{_COMMITS}"]
        log = self._git("log", *options, "--", self._path.name) or ""
        entries = [[line for line in part.split("\n") if line] for part in log.split("\0")]
        texts = [(e[0], self._git("show", f"{e[0]}:{e[-1]}")) for e in entries if len(e) > 1]
        return [(commit, text and self._content_of(text)) for commit, text in reversed(texts)]

    def _position(self, mark: PushMark) -> int:
        """Where in the file's past a push was made."""
        if not (mark.commit and self._is_ancestor(mark.commit)):
            return 0
        last = self._git("log", "-1", "--format=%H", mark.commit, "--", self._path.name) or ""
        commits = [commit for commit, _ in self._past]
        return commits.index(last.strip()) if last.strip() in commits else 0

    def _is_ancestor(self, commit: str) -> bool:
        return self._git("merge-base", "--is-ancestor", commit, "HEAD") is not None

    @cached_property
    def _cut_parents(self) -> set[str]:
        """The oldest commits of a shallow clone still name their parents."""
        oldest = (self._git("rev-list", "--max-parents=0", "HEAD") or "") if self.head else ""
        texts = (self._git("cat-file", "commit", commit) or "" for commit in oldest.split())
        headers = "\n".join(text.partition("\n\n")[0] for text in texts)
        return set(re.findall(r"(?m)^parent (\w+)$", headers))

    def _git(self, *arguments: str) -> str | None:
        command = ["git", "-c", "core.quotePath=false", "-C", str(self._path.parent), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, timeout=60)
        except (OSError, subprocess.TimeoutExpired):
            return None
        return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def _crossed(version: Version, later: list[Version]) -> bool:
    """A push that lost a race, and was undone, is nobody's common state."""
    return bool(later and version.mark and version.mark.after < version.number - 1)
