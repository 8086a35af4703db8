"""Counts dated cases over time, and says whether a failure is rising."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

_MOST_PERIODS = 24
_LONGEST_WINDOW = 90  # days

Unit = Literal["day", "week", "month", "quarter", "year"]
Trend = Literal["rising", "falling", "steady"]


@dataclass(frozen=True)
class Calendar:
    """The span of the dated cases. It ends at the newest, not today, so that reruns agree."""

    first: str
    last: str
    dated: int
    window_days: int  # a trend compares the last so many days with as many before
    unit: Unit
    periods: list[str]

    def history(self, days: Iterable[str]) -> list[int]:
        counts = dict.fromkeys(self.periods, 0)
        for day in days:
            counts[_period(date.fromisoformat(day), self.unit)] += 1
        return list(counts.values())

    def windows(self, days: list[str]) -> tuple[int, int]:
        """How many of the days fall in the window before the last, and in the last."""
        last, window = date.fromisoformat(self.last), timedelta(self.window_days)
        middle, start = (last - window).isoformat(), (last - 2 * window).isoformat()
        return sum(start < day <= middle for day in days), sum(middle < day for day in days)


def make_calendar(days: list[str]) -> Calendar | None:
    if not days:
        return None
    first, last = date.fromisoformat(min(days)), date.fromisoformat(max(days))
    span = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    units: tuple[Unit, ...] = ("day", "week", "month", "quarter", "year")
    for unit in units:
        periods = list(dict.fromkeys(_period(day, unit) for day in span))
        if len(periods) <= _MOST_PERIODS:
            break
    window = min(_LONGEST_WINDOW, len(span) // 2)
    return Calendar(first.isoformat(), last.isoformat(), len(days), window, unit, periods)


def judge(earlier: int, recent: int) -> Trend:
    """A change counts from two standard deviations of a steady rate: 0 to 4 does, 5 to 9 does not."""
    change = recent - earlier
    if not change or change**2 < 4 * (recent + earlier):
        return "steady"
    return "rising" if change > 0 else "falling"


def _period(day: date, unit: Unit) -> str:
    if unit == "week":
        day -= timedelta(day.weekday())
    if unit == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"month": 7, "year": 4}.get(unit, 10)]
