"""The regular expressions that authors write: checked when read, and searched in bounded time."""

import re
from typing import Annotated

import regex
from pydantic import AfterValidator

PATTERN_SECONDS = 2.0
MOST_PATTERN = 100_000


def search(pattern: str, text: str) -> "regex.Match[str] | None":
    """Search with an author's pattern. Raises `TimeoutError` if it backtracks without end."""
    return regex.search(pattern, text, timeout=PATTERN_SECONDS)


def _written_out(pattern: str) -> int:
    """Roughly what a pattern costs to compile, since each `{N}` is unrolled."""
    sizes, last = [0], 0
    for token in re.finditer(r"(?s)\\.|\[(?:\\.|[^]\\]){1,200}]|\{(\d{1,30})(?:,\d*)?}|.", pattern):
        if token[0] == "(":
            sizes.append(0)
        elif token[1]:
            sizes[-1] = min(sizes[-1] + last * int(token[1]), MOST_PATTERN + 1)
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)


def _compiles(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError("in double quotes \\b is a backspace; put the pattern in single quotes")
    if _written_out(pattern) > MOST_PATTERN:
        raise ValueError(f"repeats too much: written out it is over {MOST_PATTERN:,} long; use +")
    try:
        regex.compile(pattern)
    except RecursionError:
        raise ValueError("its groups are nested too deeply; flatten them") from None
    except regex.error as error:
        raise ValueError(f"not a regular expression ({error}); escape it with \\") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]
