"""Divides an incident into runs: each server's events, and of those, each start's.

One file can hold several servers (`docker compose logs`) and several starts (a restart loop), and one start
can fill many files (a log for each rank, standard output and error, dumps).
"""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from crashlens.catalog.schema import Signature
from crashlens.diagnose.life import is_uncaught
from crashlens.model.documents import NOBODY
from crashlens.model.events import Event, Kind
from crashlens.model.facts import Fact
from crashlens.parsers.facts.index import FactIndex

_SAME_START = 5.0  # seconds within which one start's processes all announce themselves
_CLOCK_SLACK = 2.0
_BANNER_LINES = 50  # a start's facts may be printed this far above the line that marks it
_MOST_COMPARED = 64
_LAST_EVENTS = 8
# Slurm's task numbers and torchrun's tee tags divide one job, and systemd reports on the unit beside it.
_PART_OF_A_JOB = re.compile(r"(?:default|trainer|worker)?\d+$|systemd")
_SERVER_TASK = "task "  # before the number of a task that is a server of its own
_STREAM_ENDING = re.compile(r"(?i)(?:[._-]?(?:std)?(?:out|err)(?:put|or)?|\.log|\.txt)+$|(?<=\.)[eo](?=\d+$)")
_APART = 2000.0  # seconds between two deaths; more than the longest default time-out of a collective
_CRASHES = (Kind.EXCEPTION, Kind.SIGNAL, Kind.ABORT)
_ENDS_START_UP = (Kind.EXIT, Kind.SIGNAL, Kind.ABORT, Kind.REQUEST)

Marks = Mapping[Event, Signature]  # the events that are a start, a ready or a stop


@dataclass(slots=True, eq=False)
class Part:
    """One start's events from one source, or from several once they are joined."""

    events: list[Event] = field(default_factory=list)
    # What a server prints from one place only: each start and ready line, access lines, a rank's status.
    once: dict[Hashable, Event] = field(default_factory=dict)
    logs: dict[str, int] = field(default_factory=dict)  # each with the order of its first event here
    # What two parts may have in common: a log's name without `.out` or `.err`, with the container that wrote
    # there; its folder; and each process.
    stems: set[tuple[str, Hashable]] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    pids: set[tuple[str | None, int]] = field(default_factory=set)
    ranks: set[int] = field(default_factory=set)
    crashes: list[Event] = field(default_factory=list)
    served: Event | None = None  # its last request
    begin: float | None = None
    end: float | None = None
    later_starts: int = 0  # in the same source

    def add(self, event: Event) -> None:
        self.events.append(event)
        process = event.process
        if event.log not in self.logs:
            self.logs[event.log] = event.order
            self.stems.add((_STREAM_ENDING.sub("", event.log), _container(event)))
            self.folders.add(event.log.rpartition("/")[0])
        # Containers number their processes alike, so a low pid tells nothing without its host.
        if process.pid and (process.host or process.pid >= 1000):
            self.pids.add((process.host if process.pid < 1000 else None, process.pid))
        if process.rank is not None and event.kind != Kind.EXIT:
            self.ranks.add(process.rank)
        if event.kind in _CRASHES or event.exit_code or (event.pasted and event.kind == Kind.ERROR):
            self.crashes.append(event)
        elif event.kind == Kind.REQUEST and event.http_status < 400:
            self.served = event
        if event.time is not None:
            self.begin = event.time if self.begin is None else min(self.begin, event.time)
            self.end = event.time if self.end is None else max(self.end, event.time)

    def kinship(self, other: "Part") -> int:
        """3: they show one process. 2: they share a log, or one is the other's stderr. 1: a folder."""
        shared = ((3, self.pids, other.pids), (2, self.stems, other.stems), (1, self.folders, other.folders))
        return next((degree for degree, ours, theirs in shared if not ours.isdisjoint(theirs)), 0)

    def death(self) -> Event | None:
        """Its last crash in a process's own words, or an error line near its end."""
        last = [
            event for event in self.events[-_LAST_EVENTS:] if event.kind == Kind.ERROR and not self.served
        ]
        return next((event for event in reversed([*last, *self.crashes]) if event.kind != Kind.EXIT), None)

    def died_alone(self, other: "Part") -> bool:
        """Whether its container failed, and the other's served on and saw nothing of it."""
        ours, theirs = ({container for _, container in part.stems} for part in (self, other))
        apart = None not in ours | theirs and ours.isdisjoint(theirs)
        return apart and bool(self.death() and other.served) and not other.crashes

    def has_other_ranks(self, other: "Part") -> bool:
        return bool(self.ranks and other.ranks) and self.ranks.isdisjoint(other.ranks)


def split(events: list[Event], facts: list[Fact], marks: Marks) -> list[tuple[list[Event], FactIndex]]:
    """Each run's events and facts, oldest run first."""
    sources: dict[Hashable, list[Event]] = {}
    _name_servers(events, marks)
    for event in events:
        sources.setdefault(_source(event), []).append(event)
    parts = [part for source in sources.values() for part in _starts(source, marks)]
    everything = FactIndex(facts)
    several_nodes = isinstance(nodes := everything.value("nnodes"), int) and nodes > 1

    runs: list[Part] = []
    for part in sorted((p for p in parts if p.once), key=lambda p: (p.begin or 0, -p.later_starts)):
        same = [run for run in runs[-_MOST_COMPARED:] if _same_run(run, part, several_nodes)]
        if same:
            run = max(reversed(same), key=part.kinship)
            run.once.update({key: event for key, event in part.once.items() if key not in run.once})
            for event in part.events:
                run.add(event)
        else:
            runs.append(part)
    loose = sorted(
        (part for part in parts if not part.once), key=lambda part: (not part.death(), not part.crashes)
    )
    runs = runs or [loose.pop(0) if loose else Part()]
    for part in loose:
        _share_out(part, runs)
    for run in runs:
        run.events.sort(key=lambda event: event.order)
    if len(runs) == 1:
        return [(runs[0].events, everything)]
    marked = {event.file for run in runs for event in run.once.values()}
    return [(run.events, FactIndex(_facts_of(run, marked, facts))) for run in runs]


def _name_servers(events: list[Event], marks: Marks) -> None:
    """A job's tasks are servers of their own where several of them each become ready."""
    ready = {(event.log, event.process.task) for event, mark in marks.items() if mark.role == "ready"}
    logs = Counter(log for log, task in ready if task and task.isdigit())
    for event in events:
        if logs[event.log] > 1 and (task := event.process.task) and task.isdigit():
            event.process = event.process._replace(task=_SERVER_TASK + task)


def _source(event: Event) -> Hashable:
    """The log, and within it the pod or container."""
    if event.pasted or (event.process.task and not _container(event)):
        return event.log, None, None
    return event.log, event.process.host, event.process.task


def _container(event: Event) -> Hashable:
    """The pod and container, where a prefix or an export names them."""
    host, task = event.process.host, event.process.task
    if not task:  # An export may name only the pod. Each of its sources is a log of its own.
        return (host, None) if host and event.log.startswith(f"{event.file}#") else None
    return None if event.pasted or _PART_OF_A_JOB.match(task) else (host, task)


def _starts(source: list[Event], marks: Marks) -> list[Part]:
    parts = [Part()]
    over = troubled = False
    for event in source:
        mark = None if event.pasted else marks.get(event)  # A paste is a selection, in its author's order.
        if mark and mark.role == "start":
            if over or (troubled and _starts_again(parts[-1].once.get(mark.id), event)):
                parts.append(Part())
                over = troubled = False
        elif mark or event.kind in _ENDS_START_UP or is_uncaught(event):
            over = True
        elif event.kind in (Kind.EXCEPTION, Kind.ERROR):
            troubled = True
        parts[-1].add(event)
        if mark and mark.role != "stop":
            parts[-1].once.setdefault(mark.id, event)
        elif event.kind == Kind.REQUEST and event.path and not event.pasted:
            parts[-1].once.setdefault(Kind.REQUEST, event)
        elif event.kind == Kind.STATUS and event.load.running is not None and not event.pasted:
            parts[-1].once.setdefault((Kind.STATUS, event.process.rank), event)
    for count, part in enumerate(reversed(parts)):
        part.later_starts = count
        if count and not part.once:  # It died before its first line of note.
            part.once[None] = part.events[0]
    return parts


def _starts_again(first: Event | None, second: Event) -> bool:
    if first is None or first.process.label != second.process.label:
        return False
    return first.time is None or second.time is None or abs(second.time - first.time) > _SAME_START


def _same_run(run: Part, part: Part, several_nodes: bool) -> bool:
    if _source(run.events[0]) == _source(part.events[0]):
        return False
    if run.has_other_ranks(part):
        return True  # Whatever their times say, since hosts' clocks differ.
    if run.died_alone(part) or part.died_alone(run):
        return False
    if any(key in run.once for key in part.once) and not (several_nodes and run.ranks.isdisjoint(part.ranks)):
        return False
    if run.end is None or part.begin is None:  # Without clocks, the logs are taken to end together.
        kinship = run.kinship(part)
        apart = _is_another_server(part, run, kinship) or _is_another_server(run, part, kinship)
        return run.later_starts == part.later_starts and not apart
    streams = run.kinship(part) >= 2 and run.logs.keys().isdisjoint(part.logs)
    return streams or part.begin <= run.end + _CLOCK_SLACK


def _share_out(part: Part, runs: list[Part]) -> None:
    """A worker's log, a dump or a launcher's lines: each event goes to the nearest kin up by then."""
    kinship = {run: run.kinship(part) for run in runs[-_MOST_COMPARED:]}
    if all(_is_another_server(part, run, degree) for run, degree in kinship.items()):
        runs.append(part)
        return
    nearest = max(kinship.values())
    kin = [run for run in kinship if kinship[run] == nearest]
    failed = [run for run in kin if run.crashes]
    time = part.begin
    for event in part.events:
        time = time if event.time is None else event.time
        begun = [run for run in kin if _had_begun(run, event, time)] or kin[:1]
        # Of servers that were up side by side, a dump is of the one that failed.
        beside = [run for run in failed if run in begun and _was_up(run, begun[-1].begin)]
        (beside or begun)[-1].add(event)


def _had_begun(run: Part, event: Event, time: float | None) -> bool:
    if event.log in run.logs and run.once:
        return run.logs[event.log] <= event.order
    return time is None or run.begin is None or run.begin <= time + _CLOCK_SLACK


def _was_up(run: Part, time: float | None) -> bool:
    return run.later_starts == 0 and (time is None or run.end is None or run.end >= time)


def _is_another_server(part: Part, run: Part, kinship: int) -> bool:
    """Whether a source ends in an error that the run did not feel: it failed another time, or served on."""
    death = part.death()
    if death is None or death.seen_by or kinship == 3:
        return False
    if part.died_alone(run) and not run.has_other_ranks(part):
        return True
    times = [event.time for event in run.crashes[-_MOST_COMPARED:] if event.time is not None]
    if times and death.time is not None and min(abs(death.time - time) for time in times) > _APART:
        return not run.has_other_ranks(part)
    if (
        kinship == 2
        or run.served is None
        or any(event.order > run.served.order for event in run.crashes[-1:])
    ):
        return False
    # A log that stops as the error comes may be that of the same server.
    return death.pasted or death.time is None or run.end is None or not -60 <= death.time - run.end < _APART


def _facts_of(run: Part, marked: set[str], facts: list[Fact]) -> list[Fact]:
    """The facts that this run printed, and then those of files that belong to no run."""
    spans: dict[str, tuple[int, int]] = {}
    for event in run.events:
        low, high = spans.get(event.file, (event.line or 0, 0))
        spans[event.file] = min(low, event.line or 0), max(high, event.line or 0)
    writers = {(e.process.host, (e.process.task or "").removeprefix(_SERVER_TASK)) for e in run.events}

    def distance(fact: Fact) -> int | None:
        writer = fact.source.process if fact.source else NOBODY
        if writer.task and (writer.host, writer.task) not in writers:
            return None
        low, high = spans.get(fact.file, (0, -1))
        if low <= (fact.line or 0) <= high:
            return 0
        if fact.file not in marked:
            return 2
        return 1 if fact.file in spans and 0 < low - (fact.line or 0) <= _BANNER_LINES else None

    placed = [(near, fact) for fact in facts if (near := distance(fact)) is not None]
    return [fact for _, fact in sorted(placed, key=lambda pair: pair[0])]
