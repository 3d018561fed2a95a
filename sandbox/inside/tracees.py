"""Reading and steering a traced thread, and the filter that says at which calls it stops."""

from __future__ import annotations

import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sandbox.inside.native import CChar, CLong, CPointer, address_of, c_array, get_errno, libc
    from sandbox.inside.watchdog import contents

CONTINUE, TO_NEXT_CALL, LISTEN, INTERRUPT, SEIZE = 7, 24, 0x4208, 0x4207, 0x4206
GET_MESSAGE, GET_REGISTERS, SET_REGISTERS, GET_CALL = 0x4201, 0x4204, 0x4205, 0x420E
TRACE_OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
"""Mark stops at calls; follow forks, vforks, clones, execs and the filter; die with the tracer."""
WRITES, NO_FOLLOW_OR_LARGE = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0x28000
"""The second holds O_LARGEFILE of both architectures, which some C libraries always add."""
IS_ARM = os.uname().machine == "aarch64"
NUMBERS = {
    name: numbers[IS_ARM]
    for name, *numbers in (
        *(("open", 2, None), ("creat", 85, None), ("openat", 257, 56), ("truncate", 76, 45)),
        *(("rename", 82, None), ("renameat", 264, 38), ("renameat2", 316, 276)),
        *(("unlink", 87, None), ("unlinkat", 263, 35), ("link", 86, None), ("linkat", 265, 37)),
        *(("symlink", 88, None), ("symlinkat", 266, 36), ("execve", 59, 221)),
        *(("fstat", 5, 80), ("newfstatat", 262, 79), ("fcntl", 72, 25), ("prctl", 157, 167)),
        *(("clone", 56, 220), ("clone3", 435, 435), ("openat2", 437, 437), ("seccomp", 317, 277)),
        *(("io_uring_setup", 425, 425), ("ptrace", 101, 117), ("process_vm_writev", 311, 271)),
        *(("pidfd_getfd", 438, 438), ("prlimit64", 302, 261), ("kill", 62, 129)),
    )
}
CALL_NAMES = {number: name for name, number in NUMBERS.items()}
CALL_INFO = struct.Struct("B23xq6Q")
"""Whether it enters or leaves, then its number or its result, then its arguments."""
MOST_LINKS = 40

ptrace = libc.ptrace
ptrace.argtypes = (CLong, CLong, CPointer, CPointer)
answers, targets = c_array(CChar, 128), c_array(CChar, 4096)


def address_in(data: bytes) -> int:
    """Where its bytes lie, as a C function is given them. `memmove` gives back its target."""
    libc.memmove.restype = CPointer
    return int(libc.memmove(data, data, 0))


def install_filter(own_thread: int, own_exec: int) -> None:
    """For the calling thread and all that it starts. The box's own filter checks the architecture.

    `own_exec` is the address of the path that this thread starts, before anything can trace it.
    """
    load, equal, any_bit, answer = 0x20, 0x15, 0x45, 0x06
    allow, stop = (answer, 0, 0, 0x7FFF0000), (answer, 0, 0, 0x7FF00000)
    absent, refuse = (answer, 0, 0, 0x50000 | 38), (answer, 0, 0, 0x50000 | 1)

    def argument(index: int, half: int = 0) -> tuple[int, int, int, int]:
        return load, 0, 0, 16 + 8 * index + 4 * half

    # A shell opens a script that it sources with no flag at all, which few other programs do.
    opens = [(any_bit, 1, 0, WRITES), (any_bit, 1, 0, 0xFFFFFFFF ^ NO_FOLLOW_OR_LARGE), stop, allow]
    high, low = divmod(own_exec, 1 << 32)
    is_own = [argument(0), (equal, 0, 3, low), argument(0, 1), (equal, 0, 1, high)]
    rules = {
        "open": [argument(1), *opens],
        "openat": [argument(2), *opens],
        "execve": [*is_own, allow, stop],
        # Signal 0 only asks whether a process is there.
        "kill": [argument(1), (equal, 1, 0, 0), stop, allow],
        # CLONE_UNTRACED, and a listener whose answers would outrank this filter's.
        "clone": [argument(0), (any_bit, 0, 1, 0x800000), refuse, allow],
        "seccomp": [argument(1), (any_bit, 0, 1, 8), refuse, allow],
        "prlimit64": [argument(0), (equal, 0, 1, own_thread), refuse, allow],
        # No filter can read what these are asked. Programs do without them on older kernels.
        **{name: [absent] for name in ("clone3", "openat2", "io_uring_setup")},
        # These would put an untraced process to work.
        **{name: [refuse] for name in ("ptrace", "process_vm_writev", "pidfd_getfd")},
        **{name: [stop] for name in NUMBERS if "link" in name or "rename" in name},
        **{name: [stop] for name in ("creat", "truncate")},
    }  # fmt: skip
    steps = [(load, 0, 0, 0)]
    for name, rule in rules.items():
        if (number := NUMBERS[name]) is not None:
            steps += [(equal, 0, len(rule), number), *rule]
    code = b"".join(struct.pack("HBBI", *step) for step in [*steps, allow])
    program = struct.pack("HP", len(steps) + 1, address_in(code))
    if libc.prctl(22, 2, program, 0, 0):
        raise OSError(get_errno(), "No filter can be installed")


def call_of(tid: int) -> tuple[int, ...]:
    if ptrace(GET_CALL, tid, 128, answers) < 0:
        return (0, -1, 0, 0, 0, 0, 0, 0)
    return CALL_INFO.unpack_from(answers)


def message_of(tid: int) -> int:
    """0 if the thread was killed meanwhile."""
    if ptrace(GET_MESSAGE, tid, 0, answers) < 0:
        return 0
    return int.from_bytes(answers[:8], "little")


def memory_of(tid: int, address: int, size: int) -> bytes | None:
    """None if the kernel hides it, and empty for a bad address."""
    try:
        fd = os.open(f"/proc/{tid}/mem", os.O_RDONLY)
    except OSError as error:
        return None if isinstance(error, PermissionError) else b""
    try:
        return os.pread(fd, size, address & (1 << 56) - 1)
    except OSError:
        return b""
    finally:
        os.close(fd)


def text_of(tid: int, address: int, most: int = 4096) -> bytes | None:
    text = memory_of(tid, address, 256)
    if text and b"\0" not in text:
        text = memory_of(tid, address, most)
    return text and text.partition(b"\0")[0]


def texts_of(tid: int, address: int) -> list[bytes]:
    pointers, texts = memory_of(tid, address, 1 << 21) or b"", []
    for (pointer,) in struct.iter_unpack("Q", pointers[: len(pointers) & ~7]):
        if not pointer:
            break
        texts.append(text_of(tid, pointer, 1 << 17) or b"")
    return texts


def link_of(pid: int, name: str) -> bytes:
    try:
        return os.readlink(f"/proc/{pid}/{name}".encode())
    except OSError:
        return b""


def variable_of(pid: int, name: bytes) -> bytes:
    found = (b"\0" + contents(f"/proc/{pid}/environ")).partition(b"\0" + name + b"=")[2]
    return found.partition(b"\0")[0]


def resolved(tid: int, path: bytes, folder: bytes, follow: bool = True) -> bytes:
    """As that thread would find it from `folder`. `/proc/self` is its own, not the supervisor's."""
    done = b"" if path[:1] == b"/" else folder.rstrip(b"/")
    parts, links = path.rstrip(b"/").split(b"/")[::-1], 0
    while parts:
        part = parts.pop()
        if part == b"..":
            done = done.rpartition(b"/")[0]
        elif done == b"/proc" and part in (b"self", b"thread-self"):
            done = b"/proc/%d" % tid
        elif part and part != b".":
            above, done = done, done + b"/" + part
            if links < MOST_LINKS and (parts or follow):
                size = libc.readlink(done, targets, 4096)
                if size > 0:
                    target = targets[:size]
                    done, links = b"" if target[:1] == b"/" else above, links + 1
                    parts += target.split(b"/")[::-1]
    return done or b"/"


def registers(request: int, tid: int, kind: int, values: Any) -> None:
    size = 4 if kind == 0x404 else 8 * len(values)
    ptrace(request, tid, kind, struct.pack("PN", address_of(values), size))


def ask_to_be_readable(tid: int) -> Any:
    """Turn the call at which it stands into `prctl(PR_SET_DUMPABLE, 1)`.

    Gives the registers with which it makes its own call again.
    """
    own, prctl = c_array(CLong, 34 if IS_ARM else 27), NUMBERS["prctl"]
    registers(GET_REGISTERS, tid, 1, own)
    ours = type(own)(*own)
    if IS_ARM:
        ours[0], ours[1], number = 4, 1, c_array(CLong, 1)
        number[0] = prctl
        registers(SET_REGISTERS, tid, 0x404, number)
        own[32] -= 4
    else:
        ours[15], ours[14], ours[13] = prctl, 4, 1
        own[10], own[16] = own[15], own[16] - 2
    registers(SET_REGISTERS, tid, 1, ours)
    return own
