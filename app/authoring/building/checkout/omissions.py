"""What a world lacks of its repository, and the sentences that say so."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

from sandbox.text import listed, plural

_MOST_NAMED = 12


class Omission(Enum):
    CREDENTIAL = "credential"
    MESSAGE = "message"
    ASKED = "asked"
    ABSENT = "absent"
    NAME = "name"
    LFS = "lfs"
    SUBMODULE = "submodule"


_SENTENCES = {
    Omission.MESSAGE: "A credential was taken out of {paths}.",
    Omission.ASKED: "Left out, as `leave_out` says: {paths}.",
    Omission.ABSENT: "Left out, since this clone lacks the content: {paths}. A full clone has it.",
    Omission.NAME: "Left out, since git checks out no such name: {paths}.",
    Omission.LFS: "Only pointers, since their LFS objects are not here: {paths}. "
    "Run `git lfs pull` in a clone that `repository.path` names, then `init DIR --refresh`.",
    Omission.SUBMODULE: "Empty, as submodules that are not checked out at that commit: {paths}. "
    "Run `git submodule update --init --recursive` in a clone that `repository.path` names, "
    "then `init DIR --refresh`.",
}


class Omissions:
    def __init__(self) -> None:
        self._found: dict[Omission, dict[str, str]] = defaultdict(dict)
        self.older = False
        """Whether what is added from now on is only in the history."""

    def add(self, why: Omission, path: str, detail: str = "") -> None:
        """Of a path, what is said first stands."""
        old = self.older and why is not Omission.MESSAGE
        self._found[why].setdefault(path, ", ".join(filter(None, [detail, "in the history" * old])))

    def sentences(self) -> Iterator[str]:
        for why in Omission:
            named = [f"{p} ({said})" if said else p for p, said in self._found[why].items()]
            named = [name.encode(errors="replace").decode() for name in named]
            if named and why is Omission.CREDENTIAL:
                yield (
                    f"Left out {plural(len(named), 'file')} with a credential. Name a harmless "
                    "one under `repository.keep` in world.yaml."
                    + "".join(f"\n  {name}" for name in sorted(named))
                )
            elif named:
                yield _SENTENCES[why].format(paths=listed(named, _MOST_NAMED))
