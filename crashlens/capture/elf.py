"""What a core file says of itself, before a debugger opens it."""

import os
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

_EM_CUDA = 190
_PT_LOAD, _PT_NOTE = 1, 4
_NT_PRPSINFO, _NT_AUXV, _NT_FILE = 3, 6, 0x46494C45
_AT_ENTRY = 9
_MAX_NOTES = 64 << 20


class HostCore(NamedTuple):
    pid: int | None = None
    program: str | None = None  # the path of the executable, on the machine where it ran
    cut: bool = False  # shorter than its own headers say


def is_cuda_core(head: bytes) -> bool:
    return int.from_bytes(head[18:20], "little") == _EM_CUDA


def describe_host_core(path: str) -> HostCore:
    """Read the notes of a 64-bit little-endian Linux core. Any other, or a damaged one, tells nothing."""
    try:
        with open(path, "rb") as file:
            return _describe(file)
    except (OSError, struct.error, ValueError, OverflowError, IndexError):
        return HostCore()


def _describe(file: IO[bytes]) -> HostCore:
    header = file.read(64)
    if header[4:6] != b"\x02\x01":
        return HostCore()
    (table,), (count,) = struct.unpack_from("<Q", header, 32), struct.unpack_from("<H", header, 56)
    file.seek(table)
    segments = list(struct.iter_unpack("<I4xQ16xQ16x", file.read(56 * count)))
    end = max((offset + size for kind, offset, size in segments if kind in (_PT_LOAD, _PT_NOTE)), default=0)
    notes: dict[int, bytes] = {}
    for kind, offset, size in segments:
        if kind == _PT_NOTE:
            file.seek(offset)
            notes = dict(_notes(file.read(min(size, _MAX_NOTES))))
            break
    pid = struct.unpack_from("<i", notes[_NT_PRPSINFO], 24)[0] if _NT_PRPSINFO in notes else None
    return HostCore(pid, _program(notes), cut=end > os.fstat(file.fileno()).st_size)


def _notes(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 12 <= len(data):
        name_size, size, kind = struct.unpack_from("<III", data, at)
        if not name_size:
            return
        start = at + 12 + (name_size + 3) // 4 * 4
        if data[at + 12 : at + 16] == b"CORE":
            yield kind, data[start : start + size]
        at = start + (size + 3) // 4 * 4


def _program(notes: dict[int, bytes]) -> str | None:
    """The mapped file that holds the entry point. The command line will not do: servers overwrite it."""
    if _NT_AUXV not in notes or _NT_FILE not in notes:
        return None
    entry = dict(struct.iter_unpack("<QQ", notes[_NT_AUXV])).get(_AT_ENTRY, 0)
    files = notes[_NT_FILE]
    end = 16 + 24 * struct.unpack_from("<Q", files)[0]
    names = files[end:].split(b"\0")
    for index, (low, high) in enumerate(struct.iter_unpack("<QQ8x", files[16:end])):
        if low <= entry < high:
            return os.fsdecode(names[index])
    return None
