"""Running git on a user's repository, which is only read, and on repositories of our own."""

import os
import re
import subprocess
from pathlib import Path

from sandbox.errors import BadInput, Fault
from sandbox.layers.store import LayerStore

# A partial clone would fetch into itself.
_READ_ONLY = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_UNCONFIGURED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "HOME": os.devnull,
    "LC_ALL": "C",
}


def read(folder: Path, *arguments: str) -> bytes:
    """Only for commands that run no hook or filter. The user's own `safe.directory` holds."""
    # For root, a layer belongs to another user.
    in_a_layer = folder.resolve().is_relative_to(LayerStore.local().folder.resolve())
    trust = ("-c", "safe.directory=*") * in_a_layer
    return run(folder, (*trust, *arguments), users_environment() | _READ_ONLY)


def ask(folder: Path, *arguments: str) -> str:
    """As `read`, but empty if git has no answer."""
    try:
        return os.fsdecode(read(folder, *arguments)).removesuffix("\n")
    except BadInput:
        return ""


def own(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """In a repository that we made. No setting of the user's or the machine's applies."""
    return run(folder, arguments, own_environment(), given)


def own_environment() -> dict[str, str]:
    return {"PATH": os.environ.get("PATH", os.defpath)} | _UNCONFIGURED


def users_environment() -> dict[str, str]:
    """Without what a hook is given, such as GIT_DIR, which would name another repository."""
    dropped = re.compile("GIT_(?!CONFIG|CEILING|SSH|SSL|ASKPASS|TERMINAL|PROXY|HTTP)")
    return {name: value for name, value in os.environ.items() if not dropped.match(name)}


def run(folder: Path, arguments: tuple[str, ...], env: dict[str, str], given: bytes = b"") -> bytes:
    argv = ["git", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(argv, input=given, capture_output=True, env=env, umask=0o022)
    except FileNotFoundError:
        raise Fault("git was not found. Install it.") from None
    if done.returncode:
        raise BadInput(f"git cannot read {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
