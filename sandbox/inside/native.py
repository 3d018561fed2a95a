"""The C library, through the core of `ctypes`. The whole package would add a fifth to the start."""

from __future__ import annotations

import _ctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

core: Any = _ctypes
CInt, CLong, CChar, CPointer = (
    type(name, (core._SimpleCData,), {"_type_": name}) for name in "iQcP"
)
CFunction = type(
    "CFunction",
    (core.CFuncPtr,),
    {"_flags_": core.FUNCFLAG_CDECL | core.FUNCFLAG_USE_ERRNO, "_restype_": CInt},
)
address_of, get_errno = core.addressof, core.get_errno


class CLibrary:
    _handle = core.dlopen(None)

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, function := CFunction((name, self)))
        return function


libc = CLibrary()


def c_array(kind: Any, size: int) -> Any:
    return (kind * size)()
