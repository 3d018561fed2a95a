"""Finding the Claude Code binary on this machine."""

import os
import shutil
from pathlib import Path

from app.agents.kind import NoProgram
from app.settings import Settings
from sandbox.errors import BadInput

_REMEDY = (
    "Install Claude Code (https://code.claude.com/docs/en/setup), or set MIADI_BENCH_CLAUDE_CODE "
    "to its native binary."
)


def find_program(settings: Settings) -> Path:
    """Only the one file enters the sandbox, so a script that needs Node will not do."""
    found = settings.agent_setting("CLAUDE_CODE") or shutil.which("claude")
    if found is None:
        raise NoProgram(f"claude-code: models need `claude`, which is not on PATH. {_REMEDY}")
    path = Path(found).expanduser()
    try:
        with path.open("rb") as program:
            native = program.read(4) == b"\x7fELF" and os.access(path, os.X_OK)
    except FileNotFoundError:
        raise NoProgram(f"There is no {path}. {_REMEDY}") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. {_REMEDY}") from None
    if not native:
        raise BadInput(f"{path} is not a Linux binary, and so cannot run in a sandbox. {_REMEDY}")
    return path.resolve()
