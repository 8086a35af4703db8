"""Keeps the compiled catalog between runs. Nothing depends on it: any fault means compiling again."""

import contextlib
import marshal
import os
import zlib
from typing import Any

from crashlens.catalog.compiled import Compiled


def _path(name: str) -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(home, "crashlens", f"catalog-{zlib.crc32(os.fsencode(name)):08x}")


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "big")


def fetch(name: str, stamp: str) -> Compiled | None:
    """The catalog stored under `name`, if it is whole and was made from the files that `stamp` describes."""
    with contextlib.suppress(OSError, ValueError, EOFError, TypeError), open(_path(name), "rb") as file:
        checksum, body = file.read(4), file.read()
        if checksum == _checksum(body):
            stored: tuple[str, Compiled] = marshal.loads(body)
            if stored[0] == stamp:
                return stored[1]
    return None


def store(name: str, stamp: str, compiled: Compiled) -> None:
    path = _path(name)
    if not os.path.isabs(path):  # no home folder
        return
    draft = f"{path}.{os.getpid()}"
    body = marshal.dumps((stamp, dict[str, Any](compiled)))
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(_checksum(body) + body)
        os.replace(draft, path)
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(draft)
