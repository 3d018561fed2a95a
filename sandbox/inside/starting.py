"""Starting a process so that it bears the tracer's filter, and does nothing until it is traced."""

from __future__ import annotations

import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sandbox.inside.tracees import address_in, install_filter

BASH = b"/bin/bash"


def behind_gate(
    argv: list[bytes], env: dict[bytes, bytes], gate: int, is_ours: bool
) -> tuple[list[bytes], dict[bytes, bytes]]:
    """A bash that waits to be traced, and then goes on as `argv`.

    Until then the calls that the filter stops would fail. Loading a locale makes one, so that
    waits too. Our own shell can do the waiting itself.
    """
    late = [n for n in env if n == b"LANG" or (n[:3] == b"LC_" and n[3:].isalpha())]
    code = b"read -ru %d _; exec %d<&-; " % (gate, gate)
    code += b"".join(b"export %s=$__%s; unset __%s; " % (name, name, name) for name in late)
    held = {b"__" * (name in late) + name: value for name, value in env.items()}
    if is_ours and argv[:2] == [BASH, b"-c"] and b"BASH_ENV" not in env:
        return [BASH, b"-c", code + argv[2], *argv[3:]], held
    return [BASH, b"--norc", b"-pc", code + b'exec "$@"', b"bash", *argv], held


class Starter:
    """A thread that bears the filter, and so hands it on. The supervisor itself must not."""

    def __init__(self) -> None:
        self._asked, self._done = _thread.allocate_lock(), _thread.allocate_lock()
        self._asked.acquire()
        self._done.acquire()
        self._work: Callable[[], int] = int
        self._result: int | Exception = 0
        try:
            _thread.start_new_thread(self._serve, ())
        except RuntimeError as error:
            raise OSError(str(error)) from None
        self.do(self._prepare)

    def do(self, work: Callable[[], int]) -> int:
        self._work = work
        self._asked.release()
        self._done.acquire()
        if isinstance(self._result, Exception):
            raise self._result
        return self._result

    def _prepare(self) -> int:
        install_filter(_thread.get_native_id(), address_in(BASH))
        return 0

    def _serve(self) -> None:
        while self._asked.acquire():
            try:
                self._result = self._work()
            except (OSError, ValueError) as error:
                self._result = error
            self._done.release()
