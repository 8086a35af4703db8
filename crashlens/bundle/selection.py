"""Chooses the lines of a bundle, from what the report cites and without knowing how it was diagnosed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crashlens.model.documents import Line, Window
from crashlens.model.events import Event, Kind
from crashlens.model.incident import Incident
from crashlens.model.report import Report
from crashlens.parsers import dumps
from crashlens.redact.harmless import known_share
from crashlens.report.redacted import abridge

_ERRORS = (Kind.EXCEPTION, Kind.ABORT, Kind.ERROR, Kind.MESSAGE)  # These may quote a client.
_ASIDES = ("hint", "place")  # the facts that count only beside an error
_LIFE = (Kind.REQUEST, Kind.STATUS)
_MOST_RANKS = 32  # of a larger job, a sample is tried first
_DIGITS = str.maketrans("", "", "0123456789")
_CONTINUES = re.compile(r"\s*(?:- |--[a-z]|value: |[)\]}])")
_LONGEST_SETTING = 200  # lines


class Selection(NamedTuple):
    events: list[Event]
    lines: set[int]  # by identity
    note: str = ""  # what a reader must know of what is missing


def selections(report: Report, incident: Incident) -> Iterator[Selection]:
    """The least that should give the report's diagnosis, and then more and more."""
    places = _cited(abridge(report))

    def is_cited(file: str, number: int | None) -> bool:
        return (file, incident.cited.get(file, {}).get(number or 0, number) or None) in places

    files = {file for file, _ in places}
    cited = [
        event
        for event in incident.events
        if event.file in files
        if any(is_cited(link.file, link.line) for link in event.chain())
        or any(line.number and is_cited(event.file, line.number) for line in lines_of(event))
    ]
    prose = [line for file, line in incident.prose if is_cited(file, line.number)]
    near = {(event.file, line.number) for event in cited for line in lines_of(event)}
    advice = [  # A program's, beside its error. Elsewhere such a line may be a client's.
        fact.source
        for fact in incident.facts
        if fact.name in _ASIDES and fact.source
        if any((fact.file, fact.source.number + step) in near for step in range(-4, 9))
    ]
    events = {*cited, *_repeats(cited, incident.events), *_signs_of_life(cited, incident.events)}
    events.update(event for event in incident.events if event.kind not in _ERRORS + _LIFE)

    def selection(chosen: Iterable[Event], note: str = "") -> Selection:
        ordered = sorted(chosen, key=lambda event: event.order)
        lines = {id(line) for event in ordered for line in lines_of(event)} | set(map(id, prose + advice))
        return Selection(ordered, lines, note)

    if left_out := _other_ranks(report, cited):
        kept = len(report.ranks.seen) - len(left_out)
        note = f"the bundle holds {kept:,} of {len(report.ranks.seen):,} ranks; its report.md covers all"
        yield selection({e for e in events if e.process.rank not in left_out}.union(cited), note)
    yield selection(events)
    events.update(event for event in incident.events if event.kind in (*_LIFE, Kind.MESSAGE))
    yield selection(events)
    if len(prose) < len(incident.prose):
        prose = [line for _, line in incident.prose]
        yield selection(events)
    errors = [event for event in incident.events if event not in events]
    for most in (3, 10, 50):
        if errors[-most:] and most < 4 * len(errors):
            yield selection(events.union(errors[-most:]))


def lines_of(event: Event) -> Iterator[Line]:
    for link in event.chain():
        yield from link.lines
        yield from (frame.source for frame in link.all_frames() if frame.source)


def _cited(report: Report) -> set[tuple[str, int | None]]:
    places: set[tuple[str, int | None]] = set()
    pending: list[object] = [report.model_dump(exclude={"inputs", "skipped", "noise"})]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            places.add((value.get("file") or "", value.get("line")))
            pending += value.values()
    return places


def _repeats(cited: list[Event], events: list[Event]) -> Iterable[Event]:
    """Each process's last printing of a cited error: where all ranks fail alike, none is to blame."""
    texts = {event.text.translate(_DIGITS) for event in cited}
    return {
        (event.log, event.process, text): event
        for event in events
        if event.kind in _ERRORS and (text := event.text.translate(_DIGITS)) in texts
    }.values()


def _signs_of_life(cited: list[Event], events: list[Event]) -> Iterator[Event]:
    """Each log's last, and those on either side of a cited event: they tell what the server lived past."""
    marked = set(cited)
    latest: dict[tuple[str, Kind, bool], Event] = {}
    awaited: set[tuple[str, Kind]] = set()
    for event in events:
        if event.kind in _LIFE:
            latest[event.log, event.kind, event.probe] = event
            if (event.log, event.kind) in awaited:
                awaited.remove((event.log, event.kind))
                yield event
        elif event in marked:
            awaited.update((event.log, kind) for kind in _LIFE)
            yield from filter(None, (latest.get((event.log, kind, False)) for kind in _LIFE))
    yield from latest.values()


def _other_ranks(report: Report, cited: list[Event]) -> set[int]:
    seen = report.ranks.seen
    if len(seen) <= _MOST_RANKS:
        return set()
    kept = {*seen[:8], *seen[-8:], *(rank for group in report.ranks.groups for rank in group.ranks[:4])}
    origin = report.diagnosis.origin if report.diagnosis else None
    return set(seen) - kept - set(origin.ranks[:8] if origin else ()) - {origin.rank if origin else None}


def fact_lines(incident: Incident, selection: Selection) -> set[int]:
    """One line for each value of a fact. Variables that steer no engine are guesses, and stay behind."""
    sources: dict[tuple[str, object], list[Line]] = {}
    for fact in incident.facts:
        if (
            fact.source
            and fact.name not in _ASIDES
            and not (fact.name.startswith("env.") and fact.weight < 2)
        ):
            sources.setdefault((fact.name, fact.value), []).append(fact.source)
    return {
        id(line)
        for lines in sources.values()
        if selection.lines.isdisjoint(map(id, lines))
        for line in (lines[0], lines[-1])
    }


def indexes(window: Window, selection: Selection, facts: set[int]) -> list[int]:
    """The window's chosen lines, with those that a parser needs to read them."""
    lines = window.lines
    chosen = {index for index, line in enumerate(lines) if id(line) in selection.lines}
    if chosen:
        taken: set[int] = set()
        events = list(dumps.parse(window, taken))
        read = {id(line) for event in events for line in lines_of(event)}
        if not read.isdisjoint(selection.lines):
            headings = {index for index in taken if id(lines[index]) not in read}
            if pods := {event.process.host or "" for event in events if event.kind == Kind.SCHEDULER}:
                # A pod's description tells its namespace, node and labels too.
                named = re.compile("|".join(map(re.escape, pods)))
                headings = {i for i in headings if known_share(named.sub("", lines[i].text)) == 1}
            chosen |= headings
    for index, line in enumerate(lines):
        if id(line) in facts:
            chosen.update(_whole_setting(lines, index))
    chosen.update([i + 1 for i in chosen if i + 1 < len(lines) and not lines[i + 1].text])
    return sorted(index for index in chosen if lines[index].line_kind != "user")


def _whole_setting(lines: list[Line], index: int) -> Iterator[int]:
    """A command's continued lines, and the YAML keys or the call that a value stands in."""
    first = last = index
    while first > max(0, index - _LONGEST_SETTING) and lines[first - 1].text.endswith("\\"):
        first -= 1
    while last + 1 < min(len(lines), index + _LONGEST_SETTING) and (
        lines[last].text.endswith("\\") or _CONTINUES.match(lines[last + 1].text)
    ):
        last += 1
    yield from range(first, last + 1)
    indent = _indent(lines[first])
    for above in range(first - 1, max(-1, first - _LONGEST_SETTING), -1):
        if lines[above].text.endswith((":", "(", "[", "{")) and _indent(lines[above]) < indent:
            indent = _indent(lines[above])
            yield above


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip(" -"))
