"""The agent's shell: a fresh bash for each command, which feels like one long session.

Killing one long-lived bash on a timeout would lose its directory and its background servers.
"""

from collections.abc import Iterable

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


def argv(variables: Iterable[str]) -> list[str]:
    """Runs the command on its standard input. `variables` are those that it is started with.

    The directory, exported variables and functions are kept from one command to the next.
    """
    return ["/bin/bash", "-c", _SESSION.format(names=" ".join(variables)), "bash"]
