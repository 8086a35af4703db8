"""A log of bounded size, which keeps its start and its end and never makes the server wait."""

import os
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

_BACKLOG = 16 << 20  # what may wait in memory for a slow disk
_UNSAVED = 4 << 20  # what is kept in memory when the disk has failed
_BATCH_SECONDS = 0.05


def own_line(text: str) -> bytes:
    """A line of the recorder's, in the one form that the parsers know it by."""
    line = f"[{time.strftime('%Y-%m-%d %H:%M:%S')}] crashlens run: {text}"
    return line.replace("\n", " ").encode(errors="backslashreplace") + b"\n"


class Log:
    """Up to three files, oldest first: PATH.2 is the start, and PATH.1 and PATH are the end.

    Each is whole on disk at any moment, so the log outlives a SIGKILL.
    """

    def __init__(self, path: Path | None, limit: int) -> None:
        self.error: str | None = None  # why writing stopped
        self._path, self._part = path, max(limit // 3, 1024)
        self._file: int | None = None
        self._size = self._dropped = self._rotations = 0
        self._queue: deque[bytes] = deque()
        self._queued = self._lost = 0
        self._unsaved = bytearray()
        self._busy = False
        self._changed = threading.Condition()

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def add(self, lines: bytes) -> None:
        with self._changed:
            self._queue.append(lines)
            self._queued += len(lines)
            while self._queued > _BACKLOG:
                size = len(self._queue.popleft())
                self._queued, self._lost = self._queued - size, self._lost + size
            if not self._busy:
                self._changed.notify_all()

    def note(self, text: str) -> None:
        self.add(own_line(text))

    def flush(self, limit: float = 5.0) -> bytes:
        """Wait for the disk, and return the end of whatever did not reach it."""
        with self._changed:
            self._changed.wait_for(lambda: not self._queue and not self._busy, limit)
            return bytes(self._unsaved) + b"".join(self._queue)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: bool(self._queue))
                gap = _gap(self._lost) if self._lost else b""
                data = gap + b"".join(self._queue)
                self._queue.clear()
                self._queued, self._lost, self._busy = 0, 0, True
            self._store(data)
            time.sleep(_BATCH_SECONDS)  # One write for many lines costs the server's host less.

    def _store(self, data: bytes) -> None:
        at = 0
        try:
            while at < len(data) and self._path is not None:
                if self._file is None:
                    self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
                end = at + self._part - self._size
                if end < len(data):  # Cut at a line's end, unless one line would fill a file.
                    end = data.rfind(b"\n", at, max(end, at)) + 1 or (at if self._size else end)
                if end > at:
                    written = os.write(self._file, data[at:end])
                    at, self._size = at + written, self._size + written
                else:
                    self._rotate(self._path, self._file)
        except OSError as error:
            self.error, self._path = error.strerror or str(error), None
        self._unsaved += data[data.rfind(b"\n", 0, at) + 1 :] if at < len(data) else b""
        if len(self._unsaved) > _UNSAVED:
            del self._unsaved[_UNSAVED // 4 : -_UNSAVED // 2]

    def _rotate(self, path: Path, file: int) -> None:
        start, middle = Path(f"{path}.2"), Path(f"{path}.1")
        os.close(file)
        if self._rotations > 1:
            with suppress(FileNotFoundError):
                self._mark_gap(start, middle.stat().st_size)
        with suppress(FileNotFoundError):  # Someone made room by deleting it.
            path.replace(middle if self._rotations else start)
        self._file, self._size, self._rotations = None, 0, self._rotations + 1

    def _mark_gap(self, start: Path, size: int) -> None:
        """End the first file with one line that counts all that has been dropped after it."""
        with start.open("r+b") as file:
            file.seek(-len(_gap(self._dropped)) if self._dropped else 0, os.SEEK_END)
            self._dropped += size
            file.write(_gap(self._dropped))


def _gap(size: int) -> bytes:
    return own_line(f"{size} bytes of output were dropped here")
