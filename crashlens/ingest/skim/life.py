"""Looks up the last signs of life before a place: routine lines, which are too many to parse."""

from collections.abc import Iterator

from crashlens.ingest.skim.context import Place, Span
from crashlens.ingest.skim.shapes import Key, Shapes

_REACH = 32 * 1024  # how far before the last such line those of other ranks are looked for


class Life:
    """Remembers the last two blocks that held each sign, however long ago, and searches only when asked."""

    def __init__(self, literals: list[bytes], shapes: Shapes) -> None:
        self._literals = literals
        self._shapes = shapes
        self._holders: dict[int, list[Span]] = {}

    def note(self, span: Span, signs: set[int]) -> None:
        for sign in signs:
            self._holders[sign] = [span, *self._holders.get(sign, ())[:1]]

    def fork(self) -> "Life":
        """What is known now, for a question that may be asked later."""
        life = Life(self._literals, self._shapes)
        life._holders = dict(self._holders)
        return life

    def before(self, offset: int, floor: int) -> Iterator[Place]:
        """The last line of each kind, from each process, that starts between the two offsets."""
        for sign, spans in self._holders.items():
            for span in spans:
                start, end = max(floor - span.offset, 0), min(offset - span.offset, len(span.data))
                if starts := self._last_starts(span, self._literals[sign], start, end):
                    yield from (next(span.forward(line)) for line in starts)
                    break

    def _last_starts(self, span: Span, literal: bytes, start: int, end: int) -> list[int]:
        # Lower-casing is the cost here, and the sign is usually near.
        for first in (max(start, end - 2 * _REACH), start) if start < end else ():
            lower = span.data[first:end].lower()
            if (position := lower.rfind(literal)) >= 0:
                break
        else:
            return []
        latest: dict[Key, int] = {}
        reach = max(0, position - _REACH)
        while position >= 0:
            line_start, line = span.line_at(first + position)
            latest.setdefault(self._shapes.key(line), line_start)
            position = lower.rfind(literal, reach, max(0, line_start - first))
        return [line_start for key, line_start in latest.items() if key is not None]
