"""Keeps track of a command's processes: a core or an Xid knows a dead rank only by its pid."""

import time
from contextlib import suppress

from crashlens.capture.folder import Folder
from crashlens.capture.processes import read_trees

_SHORTEST, _AFTER_CHANGE, _LONGEST = 0.2, 2.0, 30.0  # seconds between two looks


class Census:
    """Looks often while ranks start and name themselves, and seldom once nothing changes."""

    def __init__(self, folder: Folder, pid: int) -> None:
        self._folder, self._pid = folder, pid
        self._due, self._pause, self._alarmed = 0.0, _SHORTEST, False

    def take_if_due(self, *, alarmed: bool) -> None:
        if time.monotonic() < self._due and alarmed == self._alarmed:
            return
        changed = self._folder.note(read_trees([self._pid]))
        if changed:
            with suppress(OSError):
                self._folder.write_manifest()
        self._pause = min(self._pause * 1.15, _AFTER_CHANGE if changed else _LONGEST)
        self._due, self._alarmed = time.monotonic() + self._pause, alarmed
