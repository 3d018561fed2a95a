"""A command's settings, and the log that they ask for."""

import logging
import os

from app.cli.terminal import remark
from app.settings import Settings
from sandbox.layers.store import FOLDER_VARIABLE

_OURS = ("app", "graders", "prompts", "sandbox", "sync")


def load_settings() -> Settings:
    """Read them, and start the log at their level."""
    settings = Settings.load()
    if settings.layers:
        # The sandbox knows no settings, and this one may come from .env.
        os.environ[FOLDER_VARIABLE] = str(settings.layers.expanduser().absolute())
    root = logging.getLogger()
    root.handlers = [one for one in root.handlers if not isinstance(one, _MaskedLog)]
    root.addHandler(_MaskedLog(settings))
    for package in _OURS:
        logging.getLogger(package).setLevel(settings.log_level)
    return settings


class _MaskedLog(logging.Handler):
    """Writes to standard error, with keys masked."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.log_level)
        self._mask = settings.mask
        if self.level < logging.WARNING:
            self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        # Below a warning, libraries log requests with their headers, and ANTHROPIC_LOG and its
        # like turn that on whatever our level is.
        if record.levelno < logging.WARNING and record.name.partition(".")[0] not in _OURS:
            return
        try:
            remark(self._mask(self.format(record)))
        except Exception:
            self.handleError(record)
