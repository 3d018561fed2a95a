"""Keys and headers, read from the variables in which people keep them for a gateway."""

import re

from app.settings import Settings
from sandbox.errors import BadInput

_HEADER = re.compile(r"([!#$%&'*+.^`|~\w-]+)[ \t]*:[ \t]*([\t -~]*)", re.ASCII)


def key_in(variable: str, settings: Settings) -> str:
    """Empty if it is not set."""
    key = settings.variable(variable) or ""
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"The key in {variable} has odd characters. Paste it anew.")
    return key


def headers_in(variable: str | None, settings: Settings) -> tuple[tuple[str, str], ...]:
    """A shell leaves `\\n` between quotes as it is, so that parts two headers too."""
    text = (variable and settings.variable(variable)) or ""
    headers = {}
    for number, line in enumerate(map(str.strip, re.split(r"\n|\\n", text)), 1):
        if header := _HEADER.fullmatch(line):
            headers[header[1].lower()] = header[2]
        elif line:
            raise BadInput(f"{variable}: line {number} is no header. Write `Name: value` in ASCII.")
    return tuple(headers.items())
