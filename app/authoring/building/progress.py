"""What a build says while it works."""

import re
from collections import deque
from collections.abc import Callable
from typing import TextIO

_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")
_LAST_LINES = 25
_LONGEST_LINE = 400


class Progress:
    """By default it only keeps the notes and the last lines."""

    def __init__(
        self,
        show: Callable[[str], None] = lambda _: None,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`show` is given the passing status, and `tell` each line that stays."""
        self._show, self.tell = show, tell
        self.notes: list[str] = []
        self.file: TextIO | None = None
        self.mask: Callable[[str], str] = str
        self.last_lines: deque[str] = deque(maxlen=_LAST_LINES)

    def doing(self, text: str) -> None:
        """The status line. It can be called as often as is convenient."""
        self._show(self.mask(text))

    def note(self, text: str) -> None:
        """Something that the user should know."""
        self.notes.append(text := self.mask(text))
        self._write(text)
        self.tell(text)

    def log(self, text: str) -> None:
        """Whole lines of a tool's output."""
        for whole in self.mask(_ESCAPES.sub("", text)).splitlines():
            self._write(whole)
            if line := whole.rstrip()[:_LONGEST_LINE]:
                self.last_lines.append(line)
                self._show(line)

    def _write(self, line: str) -> None:
        if self.file:
            print(line, file=self.file, flush=True)
