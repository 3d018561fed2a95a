"""The agent's shell: a fresh bash for each command, which feels like one long session.

Killing one long-lived bash on a timeout would lose its directory and its background servers.
"""

from collections.abc import Mapping

from sandbox.box import Box, CommandResult, Running

# The trap saves after an `exit`; the last line saves when the command has set a trap of its own.
_SESSION = """\
IFS= read -r -d '' __command; exec </dev/null
[ -f /run/shell/state ] && . /run/shell/state 2>/dev/null
SHLVL=1
__save='{{ set +eux; }} 2>/dev/null
{{ echo unset {names}; export -p; declare -f; printf "cd %q\\n" "$PWD"; }} \
2>/dev/null >|/run/shell/state; __save='
trap 'eval "$__save"' EXIT
eval "$__command"
{{ __status=$?; set +x; }} 2>/dev/null; eval "$__save"; exit $__status
"""


class Shell:
    """Keeps the directory, exported variables and functions from one command to the next."""

    def __init__(self, box: Box, env: Mapping[str, str], cwd: str) -> None:
        self._box, self._env, self._cwd = box, env, cwd
        self._argv = ["/bin/bash", "-c", _SESSION.format(names=" ".join(env)), "bash"]

    async def run(
        self, command: str, seconds: float, limit: int, running: Running
    ) -> CommandResult:
        stdin = command.replace("\0", "").encode(errors="replace")
        return await self._box.run(
            self._argv,
            env=self._env,
            cwd=self._cwd,
            stdin=stdin,
            seconds=seconds,
            limit=limit,
            running=running,
        )
