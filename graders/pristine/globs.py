"""The globs of `pristine`."""

import posixpath
import re
from collections.abc import Iterable
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, BeforeValidator

from sandbox.constants import HOME

_SIGN = re.compile(r"(\*\*/?|\*|\?|\{[^{}]*,[^{}]*\}|\[[!^]?(?:\w-\w|[\w.])+\])")
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def _checked(glob: str) -> str:
    path = glob.strip().removeprefix("!")
    if not path or ".." in path.split("/"):
        raise ValueError(f"{glob!r} will not do; begin at the repository's root, or with ~/")
    if re.search(r",\s|\n", _SIGN.sub("", path)):
        raise ValueError(f"{glob!r} holds several globs; write a list, as in [tests, package.json]")
    if re.search("[{}]", _SIGN.sub("", path)) and "," in path:
        raise ValueError(f"{glob!r} has braces inside braces, or lacks one; write a glob for each")
    for part in _SIGN.findall(path):
        if any(low > high for low, high in re.findall(r"(\w)-(\w)", part)) and part[0] == "[":
            raise ValueError(f"{glob!r} has a range that runs backwards; write it as in [a-z]")
    return glob.strip()


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else [] if value is None else value


GlobList = Annotated[list[Annotated[str, AfterValidator(_checked)]], BeforeValidator(_listed)]


class Globs:
    """Each stands for the paths that it matches, and for all that is below those."""

    def __init__(self, anchored: Iterable[tuple[str, str]]) -> None:
        """Each is a plain path, and a glob that goes on from there."""
        self.anchored = list(anchored)
        each = [
            regex.escape(plain) + _pattern(rest and f"/{rest}") for plain, rest in self.anchored
        ]
        self._pattern = regex.compile(f"(?:{'|'.join(each)})(?:/.*)?", regex.S)

    def match(self, path: str) -> bool:
        return bool(self.anchored and self._pattern.fullmatch(path))

    def reach(self, folder: str) -> bool:
        """Whether something below the folder could match."""
        return bool(self.anchored and self._pattern.fullmatch(folder + "/", partial=True))


def anchor(glob: str, root: str) -> tuple[str, str]:
    """The absolute path that a glob begins with, and the rest of it."""
    if at_home := re.match(rf"(?:~|{HOME})(?:/|$)", glob):
        root, glob = HOME, glob[at_home.end() :]
    names = [name for name in glob.split("/") if name not in ("", ".")]
    plain = next((at for at, name in enumerate(names) if _SIGN.search(name)), len(names))
    return posixpath.join(root, *names[:plain]), "/".join(names[plain:])


def _pattern(glob: str) -> str:
    parts = _SIGN.split(glob)
    return "".join(_sign(part) if at % 2 else regex.escape(part) for at, part in enumerate(parts))


def _sign(part: str) -> str:
    if part.startswith("{"):
        return f"(?:{'|'.join(_pattern(one.strip()) for one in part[1:-1].split(','))})"
    if part.startswith("["):
        # Some frameworks name files so, as in `[id].test.tsx`.
        return f"(?:{regex.escape(part)}|{re.sub(r'^.[!^]', '[^/', part)})"
    return _MEANINGS[part]
