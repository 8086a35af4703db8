"""Keeps a compiled scanner between runs. It only saves time: any fault makes it a miss."""

import hashlib
import os
from contextlib import suppress

_DIGEST = 32


def load(key: bytes) -> bytes | None:
    try:
        with open(_path(), "rb") as file:
            digest, content = file.read(_DIGEST), file.read()
    except OSError:
        return None
    return content if digest == _digest(key, content) else None


def store(key: bytes, content: bytes) -> None:
    path = _path()
    if not os.path.isabs(path):  # no home folder
        return
    draft = f"{path}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(_digest(key, content) + content)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)


def _path() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(home, "crashlens", "scanner-v1")


def _digest(key: bytes, content: bytes) -> bytes:
    """Covers the key too, so that a stale entry is refused as a damaged one is."""
    return hashlib.sha256(key + content).digest()
