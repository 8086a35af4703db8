"""Which of two events came first."""

from collections.abc import Iterable

from crashlens.model.events import Event

# Stamps are trusted to the second. Further apart than this, two lines of one log are in different zones, or
# were pasted from different days, and their order in the file says more.
_RESOLUTION = 1.0
_SAME_CLOCK = 1740.0


class Clock:
    """An event without a stamp happened no earlier than the stamped one before it in its log."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._inherited: dict[int, float] = {}
        latest: dict[str, float] = {}
        for event in events:
            if event.time is not None:
                latest[event.log] = event.time
            elif event.log in latest:
                self._inherited[event.order] = latest[event.log]

    def time(self, event: Event) -> float | None:
        return self._inherited.get(event.order) if event.time is None else event.time

    def before(self, one: Event, other: Event) -> bool | None:
        """None where the input does not tell."""
        if one.log == other.log:
            if one.time is not None and other.time is not None:
                gap = int(other.time) - int(one.time)
                if _RESOLUTION <= abs(gap) <= _SAME_CLOCK:
                    return gap > 0
            return one.order < other.order
        first, second = self.time(one), self.time(other)
        if first is None or second is None or first == second:
            return None
        # An inherited time is only a lower bound.
        if (one if first < second else other).time is None:
            return None
        return first < second

    def gap(self, one: Event, other: Event) -> float | None:
        first, second = self.time(one), self.time(other)
        return None if first is None or second is None else second - first
