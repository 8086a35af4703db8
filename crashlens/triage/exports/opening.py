"""Opens an export as text, however it was compressed and encoded."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import zstandard

READ_ERRORS = (OSError, EOFError, zlib.error, zstandard.ZstdError)

_WINDOWS_FALLBACK = "crashlens-cp1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_FALLBACK, _as_windows_text)


@contextmanager
def open_text(path: str) -> Iterator[io.TextIOWrapper]:
    with ExitStack() as stack:
        stream: Any = stack.enter_context(open(path, "rb"))
        magic = stream.peek(4)
        if magic.startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
        elif magic.startswith(b"\x28\xb5\x2f\xfd"):
            reader: Any = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            stream = stack.enter_context(io.BufferedReader(reader))
        encoding = _encoding(stream.peek(4)[:4])
        errors = _WINDOWS_FALLBACK if encoding == "utf-8-sig" else "replace"
        yield stack.enter_context(io.TextIOWrapper(stream, encoding, errors, newline=""))


def _encoding(head: bytes) -> str:
    """PowerShell's `>` and Excel's "Unicode text" write UTF-16."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head[1::2] == b"\0\0":
        return "utf-16-le"
    return "utf-16-be" if head[::2] == b"\0\0" else "utf-8-sig"
