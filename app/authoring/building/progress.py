"""What a build says while it works."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TextIO

from sandbox.masking import Mask

_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")
_LAST_LINES = 25
_LONGEST_LINE = 400


class BuildProgress:
    """By default it only keeps the notes and the last lines."""

    def __init__(
        self,
        show: Callable[[str], None] = lambda _: None,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`show` is given the passing status, and `tell` each line that stays."""
        self._show, self.tell = show, tell
        self.notes: list[str] = []
        self.path: Path | None = None
        """The log. It is replaced only when a step begins, so an idle build keeps the last."""
        self._file: TextIO | None = None
        self._step = ""
        self._secrets: list[str] = []
        self.mask = Mask([])
        self.last_lines: deque[str] = deque(maxlen=_LAST_LINES)

    def hide(self, secrets: Iterable[str]) -> None:
        self._secrets += secrets
        self.mask = Mask(self._secrets)

    def planning(self, step: str) -> None:
        self._step = f"{step}: "
        self.doing("looking for changes")

    def begin(self, step: str) -> None:
        if self.path and not self._file:
            self._file = self.path.open("w", encoding="utf-8", errors="replace")
        self.last_lines.clear()
        self._write(f"== {step}")
        self.tell(f"{step}: building")

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def doing(self, text: str) -> None:
        """The status line. It can be called as often as is convenient."""
        self._show(self._step + self.mask(text))

    def note(self, text: str) -> None:
        """Something that the user should know."""
        self.notes.append(text := self.mask(text))
        self._write(text)
        self.tell(text)

    def log(self, text: str, *, shown: bool = True) -> None:
        """Whole lines of a tool's output."""
        for whole in self.mask(_ESCAPES.sub("", text)).splitlines():
            self._write(whole)
            if line := whole.rstrip()[:_LONGEST_LINE]:
                self.last_lines.append(line)
                if shown:
                    self._show(self._step + line)

    def _write(self, line: str) -> None:
        if self._file:
            print(line, file=self._file, flush=True)
