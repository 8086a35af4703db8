"""Keeps the compiled catalog between runs. Nothing depends on it: any fault means compiling again."""

import contextlib
import marshal
import os
import zlib
from typing import Any

from crashlens.catalog.compiled import Compiled
from crashlens.support import cache


def _file(name: str) -> str:
    return f"catalog-{zlib.crc32(os.fsencode(name)):08x}"


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "big")


def fetch(name: str, stamp: str) -> Compiled | None:
    """The catalog stored under `name`, if it is whole and was made from the files that `stamp` describes."""
    content = cache.read(_file(name))
    checksum, body = content[:4], content[4:]
    if checksum == _checksum(body):
        with contextlib.suppress(ValueError, EOFError, TypeError):
            stored: tuple[str, Compiled] = marshal.loads(body)
            if stored[0] == stamp:
                return stored[1]
    return None


def store(name: str, stamp: str, compiled: Compiled) -> None:
    body = marshal.dumps((stamp, dict[str, Any](compiled)))
    cache.write(_file(name), _checksum(body) + body)
