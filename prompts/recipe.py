"""What a world says of its repository, and a task of its packages. `build` makes layers of them."""

import re
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from graders.pristine.globs import GlobList
from sandbox.registries.addresses import Registry, parted
from sandbox.schema import Shaped, Strict


def _words(value: Any) -> Any:
    """`node`, or `node, pnpm`, where a list is due."""
    if value is None:
        return []
    return re.findall(r"[^\s,]+", value) if isinstance(value, str) else value


def _by_registry(value: Any) -> Any:
    if isinstance(value, str | list):
        raise ValueError("say which registry each comes from, as in `{npm: [left-pad]}`")
    if not isinstance(value, dict):
        return value
    lowered = {str(registry).lower(): names for registry, names in value.items()}
    if len(lowered) < len(value):
        raise ValueError("names a registry twice; put its packages in one list")
    return lowered


def _commands(value: Any) -> Any:
    """A list of commands is a script."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return "" if value is None else value


def _only_names(offer: dict[Registry, list[str]]) -> dict[Registry, list[str]]:
    """A manager takes `acme/tool` for a repository, and `tool.tgz` for a file."""
    for registry, packages in offer.items():
        for name in (parted(package)[0] for package in packages):
            if not re.fullmatch(_NAMES[registry], name):
                raise ValueError(f"{name!r} is not how {registry} names a package; mend it")
    return offer


_NAMES: dict[Registry, str] = {
    "npm": r"(@[\w.~-]+/)?[\w.~-]+(?<!\.tgz)(?<!\.tar)(?<!\.tar\.gz)",
    "pypi": r"[\w.-]+(?<!\.whl)(?<!\.zip)(?<!\.tar\.gz)(\[.+\])?",
    "cargo": r"[\w-]+",
    "go": r"[\w-]+(\.[\w-]+)+(/[\w.~-]+)*",
}
Package = Annotated[
    str,
    Shaped(
        r"^@?[A-Za-z0-9][A-Za-z0-9._~-]*(/[A-Za-z0-9_][A-Za-z0-9._~-]*)*(\[[A-Za-z0-9._,-]+\])?"
        r"((@|==)[A-Za-z0-9^~][A-Za-z0-9.*+!_-]*)?$",
        "give a package's name, and perhaps a version, as in left-pad@1.3.0 or six==1.17.0",
    ),
]
Offer = Annotated[
    dict[Registry, Annotated[list[Package], BeforeValidator(_words)]],
    BeforeValidator(_by_registry),
    AfterValidator(_only_names),
]
Programs = Annotated[
    list[
        Annotated[
            str,
            Shaped(
                r"^[A-Za-z0-9_][A-Za-z0-9._+-]*$",
                "give the name by which your shell finds the program, with no folder or version",
            ),
        ]
    ],
    BeforeValidator(_words),
]
Install = Annotated[str, BeforeValidator(_commands)]
RefName = Annotated[
    str,
    Shaped(
        r"^([^\x00- ~^:?*\[\\./-](/?\.?[^\x00- ~^:?*\[\\./])*)?$",
        "give a name that git takes for a branch or a remote",
    ),
]


class Repository(Strict):
    path: str = ""
    """From the world's folder. No digest covers it, and no batch stores it."""
    url: str = ""
    commit: str = ""
    """By default, HEAD as `build` finds it."""
    branch: RefName = ""
    """The branch that the commit is on, inside. By default, the repository's usual one."""
    remotes: dict[RefName, str] = {}
    """By name, the address that each has inside. A git door with `history` serves it."""
    keep: GlobList = []
    """Files that are taken though they seem to hold a credential: paths, folders or globs."""
    leave_out: GlobList = []
    """Files that are not taken, and that no commit of the history holds."""

    @field_validator("commit")
    @classmethod
    def _is_whole(cls, commit: str) -> str:
        if commit and not re.fullmatch(r"[0-9a-fA-F]{40}([0-9a-fA-F]{24})?", commit):
            raise ValueError(
                f"{commit[:70]!r} is no whole commit id. Write what `git rev-parse` prints for "
                "it, or leave commit out for HEAD"
            )
        return commit.lower()

    @field_validator("url")
    @classmethod
    def _holds_no_secret(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.password or (parts.username and parts.scheme in ("http", "https")):
            raise ValueError(
                "it holds a user or a token, which every batch would store. Take that out: "
                "git's own credential helper is used"
            )
        return url

    @field_validator("keep", "leave_out")
    @classmethod
    def _are_in_the_repository(cls, globs: list[str]) -> list[str]:
        if wrong := [glob for glob in globs if glob.startswith(("!", "~/"))]:
            raise ValueError(f"{wrong[0]!r} will not do; begin at the repository's root, with no !")
        return globs

    @field_validator("remotes")
    @classmethod
    def _hold_no_secrets(cls, remotes: dict[str, str]) -> dict[str, str]:
        return {name: cls._holds_no_secret(url) for name, url in remotes.items()}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.path and self.url:
            raise ValueError("it has both a path and a url; keep one")
        return self


def dockerfile(image: str, folder: Path) -> Path | None:
    """The file that a world's `image` names, if it is one."""
    path = folder / Path(image).expanduser()
    return path if image and path.is_file() else None
