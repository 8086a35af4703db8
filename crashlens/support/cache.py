"""Files in the user's cache folder. They only save time, so no fault in reading or writing one is raised."""

import os
from contextlib import suppress


def read(name: str) -> bytes:
    """Empty where there is no such file. The caller checks that the content is whole."""
    try:
        with open(_path(name), "rb") as file:
            return file.read()
    except OSError:
        return b""


def write(name: str, content: bytes) -> None:
    path = _path(name)
    if not os.path.isabs(path):  # no home folder
        return
    draft = f"{path}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)


def _path(name: str) -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(home, "crashlens", name)
