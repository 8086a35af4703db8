"""Places a report's timeline entries in lanes, one for each rank or other process."""

import math
import re
from dataclasses import dataclass, field

from crashlens.model.report import Report, TimelineEntry
from crashlens.report import phrases

_MOST_RANK_LANES = 128  # Past this, ranks with nothing to mark share a lane.
_MARK_GAP, _TICK_GAP = 2.5, 14.0  # percent of a lane's length
_ROLES = ("start", "ready", "origin", "detection", "symptom", "stop")


@dataclass
class Lane:
    name: str
    state: str = ""
    at_fault: bool = False
    marks: list[tuple[float, int]] = field(default_factory=list)  # percent along, index of the entry


@dataclass
class Timeline:
    lanes: list[Lane]
    ticks: list[tuple[float, str]]
    roles: list[str]


def lane_name(entry: TimelineEntry) -> str:
    return (entry.label or "Server") if entry.rank is None else f"Rank {entry.rank}"


def lay_out(report: Report) -> Timeline:
    entries = report.timeline
    if not entries:
        return Timeline([], [], [])
    names = dict.fromkeys(lane_name(entry) for entry in entries if entry.rank is None)
    lanes = {name: Lane(name) for name in names} | _rank_lanes(report)
    positions = _positions(entries)
    for index, position in positions.items():
        lane = lanes[lane_name(entries[index])]
        lane.marks.append((position, index))
        lane.at_fault |= entries[index].role == "origin"
    for lane in lanes.values():
        _spread(lane)
    roles = [role for role in _ROLES if any(entry.role == role for entry in entries)]
    ordered = list(lanes.values())
    if len(ordered) > _MOST_RANK_LANES:  # Among hundreds, the one that matters would be screens away.
        ordered.sort(key=lambda lane: not lane.at_fault)
    return Timeline(ordered, _ticks(entries, positions), roles)


def _rank_lanes(report: Report) -> dict[str, Lane]:
    groups = {rank: group for group in report.ranks.groups for rank in group.ranks}
    marked = {entry.rank for entry in report.timeline if entry.rank is not None}
    heard = {*report.ranks.seen, *marked}
    expected = report.ranks.expected or 0
    # Where no line names a rank, empty lanes would suggest that every log is missing.
    ranks = sorted({*heard, *groups, *range(expected if heard and expected <= _MOST_RANK_LANES else 0)})
    lanes: dict[str, Lane] = {}
    quiet = []
    for rank in ranks:
        group = groups.get(rank)
        suspect = bool(group and group.suspect)
        if len(ranks) > _MOST_RANK_LANES and rank not in marked and not suspect:
            quiet.append(rank)
            continue
        state = "" if rank in heard else "no output"
        if group:
            state = ", ".join(filter(None, [group.state, group.kernel or group.frame]))
        lanes[f"Rank {rank}"] = Lane(f"Rank {rank}", state, suspect)
    if quiet:
        lanes[""] = Lane(phrases.count(len(quiet), "other rank"), phrases.ranges(quiet))
    return lanes


def _positions(entries: list[TimelineEntry]) -> dict[int, float]:
    """Left to right. Gaps are logarithmic, since hours of serving and a cascade share one axis."""
    times, last = [], 0.0
    for entry in entries:  # One without a time follows the entry before it.
        last = last if entry.offset is None else entry.offset
        times.append(last)
    later = [
        time for time, entry in zip(times, entries, strict=True) if entry.role in ("detection", "symptom")
    ]
    early = {i for i, entry in enumerate(entries) if entry.role == "origin" and entry.offset is None}
    lived = max((time for time, e in zip(times, entries, strict=True) if e.role in _ROLES[:2]), default=0.0)
    for index in early:  # A dump has no time, but it stands between the start and what followed from it.
        times[index] = max(min([times[index], *later]), lived)
    order = sorted(
        range(len(entries)), key=lambda i: (times[i], entries[i].role not in _ROLES[:2], i not in early)
    )
    steps: dict[int, float] = {}
    x = 0.0
    for before, index in zip([order[0], *order], order, strict=False):
        step = math.log1p(times[index] - times[before])
        x += step if entries[index].role == entries[before].role else max(step, 1.0)
        steps[index] = x
    return {index: round(100 * step / x, 2) if x else 50.0 for index, step in steps.items()}


def _spread(lane: Lane) -> None:
    """Moves marks apart until each can be clicked."""
    positions = [position for position, _ in lane.marks]
    gap = min(_MARK_GAP, 100 / max(len(positions), 1))
    for i in range(1, len(positions)):
        positions[i] = max(positions[i], positions[i - 1] + gap)
    limit = 100.0
    for i in reversed(range(len(positions))):
        lane.marks[i] = (round(min(positions[i], limit), 2), lane.marks[i][1])
        limit = lane.marks[i][0] - gap


def _ticks(entries: list[TimelineEntry], positions: dict[int, float]) -> list[tuple[float, str]]:
    ticks: list[tuple[float, str]] = []
    for index in sorted(positions, key=lambda index: entries[index].role not in ("origin", "detection")):
        time = entries[index].time
        if not time or entries[index].offset is None:
            continue
        clock = re.search(r"\d\d:\d\d:\d\d", time)
        text = clock[0] if clock else phrases.cut(time, 14)
        if all(abs(positions[index] - other) >= _TICK_GAP for other, _ in ticks):
            ticks.append((positions[index], text))
    ticks.sort()
    return [tick for i, tick in enumerate(ticks) if i == 0 or tick[1] != ticks[i - 1][1]]
