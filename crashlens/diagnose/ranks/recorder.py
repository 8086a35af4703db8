"""Follows the waits in flight-recorder dumps, across process groups, to the ranks where they end.

Nearly every rank of a stalled job has unfinished work. The first cause is one of these, in this order:

1. a rank that called a different collective from its peers;
2. a rank that never saw the end of collectives which its peers finished: its GPU has stopped;
3. a rank that others wait for and that waits for nobody: its host has stopped, or it left no dump.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from crashlens.diagnose.ranks.finding import Finding, odd_ones
from crashlens.diagnose.ranks.members import Member
from crashlens.diagnose.ranks.wording import agree, names, sentence
from crashlens.model.documents import Process
from crashlens.parsers.dumps.operations import Operation, Trace

# One rank can finish these while another has not begun.
_ROOTED = frozenset({"broadcast", "reduce", "gather", "scatter"})
_SAME_SHAPE = frozenset({"all_reduce", "broadcast", "_all_gather_base", "_reduce_scatter_base"})
_NEAR = 2000  # two members' counters for one group differ by less than the recorder's ring holds


def trace_of(member: Member) -> Trace | None:
    return next((e.data["trace"] for e in reversed(member.collectives) if "trace" in e.data), None)


def find_in_traces(members: list[Member]) -> Finding | None:
    traces = {m.rank: trace for m in members if m.rank is not None and (trace := trace_of(m))}
    if not any(trace.pending for trace in traces.values()):
        return None
    job = _Job(traces, {member.rank: member for member in members if member.rank is not None})
    return job.mismatched() or job.left_behind() or job.awaited()


class _Job:
    def __init__(self, traces: dict[int, Trace], members: dict[int, Member]) -> None:
        self.traces = traces
        self.members = members
        # By group: each member's unfinished collectives, oldest first.
        self.pending: dict[str, dict[int, list[Operation]]] = defaultdict(dict)
        for rank, trace in traces.items():
            for operation in trace.pending:
                if not operation.p2p:
                    self.pending[operation.group].setdefault(rank, []).append(operation)
        # By group and member: the last collective that it enqueued, and the last that it finished.
        self.progress = {group: dict(self._progress(group)) for group in self.pending}

    def mismatched(self) -> Finding | None:
        for queues in self.pending.values():
            number = min(queue[0].number for queue in queues.values())
            calls = {rank: queue[0] for rank, queue in queues.items() if queue[0].number == number}
            forms = {r: (call.name, call.shape * (call.name in _SAME_SHAPE)) for r, call in calls.items()}
            if odd := odd_ones(calls, forms.__getitem__):
                own, usual = calls[odd[0]], next(call for rank, call in calls.items() if rank not in odd)
                if own.name == usual.name:
                    predicate = f"called {self._title(odd[0], own)} with {own.shape}, not {usual.shape}"
                else:
                    predicate = f"called {self._title(odd[0], own)}, not {usual.name.strip('_')}"
                return self._finding(odd, "in another collective", predicate, sure=True)
        return None

    def left_behind(self) -> Finding | None:
        lag: Counter[int] = Counter()
        first: dict[int, Operation] = {}
        for group, queues in self.pending.items():
            finished = max(done for _, done in self.progress[group].values())
            for rank, queue in queues.items():
                late = [call for call in queue if call.number <= finished and call.name not in _ROOTED]
                if late:
                    lag[rank] += len(late)
                    first.setdefault(rank, late[0])
        if not lag:
            return None
        # A peer of a GPU that stops can be left inside one collective too, but never behind by several.
        several = max(lag.values()) > 1
        if not several and self._hosts_that_stopped(self._waits()):
            return None
        odd = sorted(rank for rank, count in lag.items() if count > 1 or not several)
        predicate = f"never finished {self._title(odd[0], first[odd[0]])}, which its peers did"
        if len(odd) > 1:
            predicate = "never finished collectives that their peers did"
        return self._finding(odd, "behind", predicate, sure=several, more="; a GPU fault can cause that")

    def awaited(self) -> Finding | None:
        waits = self._waits()
        blocked = {rank for _, waiters, _ in waits for rank in waiters}
        ends = {rank: (call, waiters[0]) for call, waiters, absent in reversed(waits) for rank in absent}
        ends = {rank: end for rank, end in ends.items() if rank not in blocked}
        odd = self._hosts_that_stopped(waits) or sorted(rank for rank in ends if rank in self.traces)
        state, sure = "missing", len(odd) <= len(self.traces) / 2
        if not odd:
            odd, state, sure = sorted(ends), "no dump", False
            if len(odd) >= len(self.traces):
                return None  # Most dumps were not given, which says nothing about those ranks.
        if not odd:
            return None
        call, waiter = ends[odd[0]]
        title = self._title(waiter, call)
        predicate = f"never answered {title}" if call.p2p else f"never joined {title}"
        if state == "no dump":
            predicate = f"left no dump, and {title} is unfinished"
        elif self.traces[odd[0]].pending:
            state, sure = "behind", False
        return self._finding(odd, state, predicate, sure=sure, more="; every chain of waits ends there")

    def _hosts_that_stopped(self, waits: list[tuple[Operation, list[int], list[int]]]) -> list[int]:
        """Awaited ranks with nothing unfinished. Missing a collective that most joined is the surest sign."""
        for p2p in (False, True):
            for few in (True, False):
                absent = {
                    rank
                    for call, waiters, ranks in waits
                    if call.p2p == p2p and (len(ranks) <= len(waiters) or not few)
                    for rank in ranks
                }
                if idle := sorted(r for r in absent if r in self.traces and not self.traces[r].pending):
                    return idle
        return []

    def _waits(self) -> list[tuple[Operation, list[int], list[int]]]:
        """Each unfinished operation that lacks someone: who has called it, and who has not."""
        waits = []
        for group, queues in self.pending.items():
            progress = self.progress[group]
            calls = {call.number: call for queue in queues.values() for call in queue}
            for reached in sorted({enqueued for enqueued, _ in progress.values()})[:-1]:
                call = calls.get(min((number for number in calls if number > reached), default=-1))
                if call:
                    waiters = [rank for rank in queues if progress[rank][0] > reached]
                    absent = [rank for rank, (enqueued, _) in progress.items() if enqueued == reached]
                    waits += [(call, waiters, absent)] if waiters else []
            # With timing on, a dump also shows whose GPU has not begun the oldest one.
            oldest = {rank: queue[0] for rank, queue in queues.items() if queue[0].number == min(calls)}
            begun = [rank for rank, call in oldest.items() if call.state == "started"]
            if begun and len(begun) < len(oldest):
                absent = [rank for rank, call in oldest.items() if call.state != "started"]
                waits.append((oldest[begun[0]], begun, absent))
        return waits + list(self._unanswered())

    def _unanswered(self) -> Iterator[tuple[Operation, list[int], list[int]]]:
        posted = Counter(
            (rank, call.peer, call.group, call.name)
            for rank, trace in self.traces.items()
            for call in trace.pending
        )
        for rank, trace in self.traces.items():
            for call in trace.pending:
                if call.peer is not None:
                    answer = (call.peer, rank, call.group, "recv" if call.name == "send" else "send")
                    if posted[rank, call.peer, call.group, call.name] > posted[answer]:
                        yield call, [rank], [call.peer]

    def _progress(self, group: str) -> Iterator[tuple[int, tuple[int, int]]]:
        queues = self.pending[group]
        witness, queue = next(iter(queues.items()))
        listed = self.traces[witness].groups.get(group)
        known = (
            rank for rank, trace in self.traces.items() if group in trace.groups or group in trace.latest
        )
        oldest = min(calls[0].number for calls in queues.values())
        for rank in listed.ranks if listed and listed.ranks else list(known):
            trace = self.traces.get(rank)
            if rank in queues:
                continue
            if trace and group in trace.latest:
                last = trace.latest[group]
            else:
                last = (_counted(trace, self.traces[witness], queue[0]) if trace else None) or oldest - 1
            yield rank, (last, last)
        for rank, calls in queues.items():
            yield rank, (max(self.traces[rank].latest[group], calls[-1].number), calls[0].number - 1)

    def _title(self, rank: int, operation: Operation) -> str:
        return operation.title(self.traces[rank].groups)

    def _finding(
        self, ranks: list[int], state: str, predicate: str, *, sure: bool, more: str = ""
    ) -> Finding:
        suspects = [self.members.get(rank) or Member(Process(rank=rank)) for rank in ranks]
        said = f"{names(suspects)} {agree(predicate, len(ranks))}{more}"
        reason = sentence(f"{len(self.traces)} flight-recorder dumps show that {said}")
        return Finding(suspects, state, predicate, reason, "high" if sure else "medium")


def _counted(trace: Trace, witness: Trace, call: Operation) -> int | None:
    """The last collective that a rank finished in a group of which its dump holds no entry.

    Counters are filed under ids that are local to a process, so the group's is found by a peer's.
    """
    theirs = witness.counters.get(call.local_id) if call.local_id is not None else None
    if theirs is None or theirs[0] != witness.latest[call.group]:
        return None  # The group's counters count sends and receives.
    if trace.counters.keys() != witness.counters.keys() or call.local_id in trace.local_ids.values():
        return None
    own = trace.counters[call.local_id or 0]
    return own[1] if abs(own[1] - theirs[1]) < _NEAR else None
