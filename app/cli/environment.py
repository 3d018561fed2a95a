"""A command's settings, and the log that they ask for."""

import logging
import sys

from app.cli.terminal import printable
from app.settings import Settings

_OURS = ("app", "graders", "prompts", "sandbox", "sync")


def load_settings() -> Settings:
    """Read them, and start the log at their level."""
    settings = Settings.load()
    root = logging.getLogger()
    root.handlers = [one for one in root.handlers if not isinstance(one, _Log)] + [_Log(settings)]
    for package in _OURS:
        logging.getLogger(package).setLevel(settings.log_level)
    return settings


class _Log(logging.Handler):
    """Writes to standard error, with keys masked."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.log_level)
        self._secrets = sorted(settings.secrets, key=len, reverse=True)
        if self.level < logging.WARNING:
            self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        # Below a warning, libraries log requests with their headers, and ANTHROPIC_LOG and its
        # like turn that on whatever our level is.
        if record.levelno < logging.WARNING and record.name.partition(".")[0] not in _OURS:
            return
        try:
            text = self.format(record)
            for secret in self._secrets:
                text = text.replace(secret, "[secret]")
            print(printable(text), file=sys.stderr, flush=True)
        except Exception:
            self.handleError(record)
