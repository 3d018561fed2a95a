"""Importing a large library without the garbage collector."""

import contextlib
import gc
import sys
from collections.abc import Iterator

_MANY_MODULES = 50


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """A library makes up to a million objects that stay, which would be walked again and again."""
    modules = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules + _MANY_MODULES:
            gc.freeze()
        gc.enable()
