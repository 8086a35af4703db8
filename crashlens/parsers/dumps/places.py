"""Ties an event to the line that shows it."""

from typing import Any

from crashlens.model.documents import Blob, Line
from crashlens.model.events import Event, Kind


def event_at(kind: Kind, file: str, line: Line, **fields: Any) -> Event:
    """An event with the line's text, place, writer and time, unless `fields` say otherwise."""
    defaults: dict[str, Any] = {
        "text": line.text.strip(),
        "line": line.number or None,
        "process": line.process,
        "time": line.time,
        "stamp": line.stamp,
        "lines": [line],
    }
    return Event(kind, file=file, **(defaults | fields))


class JsonLines:
    """Finds the line numbers of values in a JSON file, for values that are asked for in file order."""

    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        self._offset = 0
        self._number = 1
        self._misses = 0

    def line(self, literal: str, text: str) -> Line:
        """A line that reads `text` and stands where `literal` next does; number 0 if it is not found."""
        data = self._blob.data
        # Each miss costs a scan of the rest of the file.
        found = data.find(literal.encode(errors="replace"), self._offset) if self._misses < 50 else -1
        if found < 0:
            self._misses += 1
            return Line(0, text, text, self._blob.process)
        self._number += data.count(b"\n", self._offset, found + 1)
        self._offset = found + 1
        return Line(self._number, text, text, self._blob.process)
