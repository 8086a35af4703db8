"""Weighs what stacks, kernels and collectives each say, and writes the verdict."""

from collections.abc import Sequence
from typing import Literal

from crashlens.diagnose.ranks import remarks
from crashlens.diagnose.ranks.finding import Finding
from crashlens.diagnose.ranks.members import Member, gather_members, workers
from crashlens.diagnose.ranks.recorder import find_in_traces, trace_of
from crashlens.diagnose.ranks.samples import find_in_samples, is_timed, whereabouts
from crashlens.diagnose.ranks.silence import find_in_silence
from crashlens.diagnose.ranks.table import evidence_of, group_members, quote
from crashlens.diagnose.ranks.watchdogs import find_in_reports, position_of, report_of
from crashlens.diagnose.ranks.wording import agree, everyone, names, sentence
from crashlens.diagnose.stall import Stall
from crashlens.model.events import Event, Kind
from crashlens.model.report import Evidence, Note
from crashlens.parsers.dumps.symbols import shorten

State = Literal["stuck", "unclear", "slow", "idle"]
_DEATHS = (Kind.SIGNAL, Kind.ABORT, Kind.GPU_FAULT)


def judge(events: Sequence[Event], expected: int | None) -> Stall | None:
    members = workers(gather_members(events))
    if not members:
        return None
    finding, agreeing = _best_finding(members, events, expected)
    suspects = finding.suspects if finding else []
    absent = _absent(members, suspects, events, expected)
    state = _state(members, finding, events, absent)
    if state in ("slow", "idle"):
        finding, suspects, agreeing = None, [], []
    lead = suspects[0] if suspects else _representative(members)
    # Only a kernel that waits for no other rank can be at fault.
    in_kernel = finding.in_kernel if finding else bool(lead.kernel_name) and not lead.kernel_waits()
    in_kernel = in_kernel and state in ("stuck", "unclear") and (bool(finding) or _alike(members))
    chosen = set(suspects)
    others = [member for member in members if member not in chosen]
    shown = evidence_of(lead, kernel_first=in_kernel) or evidence_of(_representative(members))
    if not (lead.sample or lead.kernel or lead.halted):
        shown = _first_report(members, lead) + shown
    place = shown[0][1]
    stall = Stall(
        state,
        _summary(members, finding, state),
        shown[0][0],
        list({(quoted.file, quoted.line, quoted.text): quoted for _, quoted in shown}.values()),
        suspects=[member.rank for member in suspects if member.rank is not None],
        kernel=lead.kernel_name if in_kernel else None,
        frames=lead.sample.thread.frames[lead.sample.activity.shown :] if lead.sample else (),
        groups=group_members(members, finding, state == "slow"),
    )
    if not stall.frames and (lead.kernel or trace_of(lead)):
        stall.frames = next((event.frames for event, _ in evidence_of(lead) if event.frames), ())
    if finding:
        stall.confidence = "high" if agreeing else finding.confidence
        stall.reasons = [remarks.note_at(found.reason, place) for found in (finding, *agreeing)]
        stall.notes += remarks.on_the_suspect(lead, others)
    stall.reasons += _on_sampling(members, suspects or members, state)
    stall.notes += remarks.on_gaps(members, events, absent)
    if state in ("stuck", "unclear"):
        stall.next_steps += remarks.next_steps(members, suspects, absent)
    return stall


def _best_finding(
    members: list[Member], events: Sequence[Event], expected: int | None
) -> tuple[Finding | None, list[Finding]]:
    """The surest finding, and the others that name the same ranks."""
    found = [find_in_samples(members), find_in_traces(members), find_in_reports(members)]
    findings = [finding for finding in found if finding]
    if (not findings or findings[0].state == "no dump") and (
        silent := find_in_silence(members, events, expected)
    ):
        findings.append(silent)
    if not findings:
        return None, []
    best = max(findings, key=lambda finding: finding.confidence == "high")
    ranks = {member.rank for member in best.suspects}
    same = [finding for finding in findings if {member.rank for member in finding.suspects} == ranks]
    if len(same) < len(findings):
        best.confidence = "medium"
        return best, []
    return same[0], same[1:]  # A stack or a kernel says more than a sequence number.


def _absent(
    members: list[Member], suspects: list[Member], events: Sequence[Event], expected: int | None
) -> list[int]:
    if any(member.rank is None for member in members):
        return []
    sizes = [event.data.get("world_size") or 0 for event in events if event.kind is Kind.COLLECTIVE]
    present = {member.rank for member in (*members, *suspects)}
    return [rank for rank in range(min(max(expected or 0, 0, *sizes), 100_000)) if rank not in present]


def _state(
    members: list[Member], finding: Finding | None, events: Sequence[Event], absent: list[int]
) -> State:
    sampled = [member for member in members if member.sample or member.kernel or member.halted]
    if not finding and all(map(_is_idle, members)):
        return "idle"
    if not sampled:
        recorded = any(trace and trace.pending for trace in map(trace_of, members))
        silent = [member.rank for member in finding.suspects] if finding else absent
        return "stuck" if recorded and not _died(events, silent) else "unclear"
    if _served_afterwards(sampled, events):
        return "slow"
    suspects = finding.suspects if finding else []
    timed = any(member.sample and is_timed(member.sample) for member in sampled)
    # Waiters that move from one wait to another have been let through; those that only arrive have not.
    let_through = any(m.moved and m.samples and m.samples[0].activity.state == "collective" for m in sampled)
    if let_through or any(member.moved for member in suspects or sampled):
        return "unclear" if timed or any(member.collectives for member in members) else "slow"
    if _died(events, [*absent, *(m.rank for m in suspects if m not in sampled)]) or _dumped_after_a_crash(
        sampled, events
    ):
        return "unclear"
    once = not timed and not any(member.repeated for member in sampled)
    running = all(member.sample and member.sample.thread.active for member in suspects)
    if once and suspects and running and any(member.state == "requests" for member in sampled):
        return "unclear"  # One look at a busy rank beside idle ones.
    if not finding and all(m.kernel is None and m.sample and m.sample.event.type == "gdb" for m in sampled):
        return "unclear"  # Native frames alone do not show whether a server is waiting for requests.
    return "stuck"


def _is_idle(member: Member) -> bool:
    trace = trace_of(member)
    if member.halted or (trace and trace.pending) or report_of(member):
        return False
    if member.sample is None or member.sample.event.type == "gdb":
        return member.kernel_name is None and (member.kernel is not None or trace is not None)
    activity = member.sample.activity
    at_rest = member.rank is None and activity.rests and not activity.works
    return (activity.state == "requests" or at_rest) and member.kernel_name is None


def _is_failure(event: Event) -> bool:
    if event.kind is Kind.EXIT:
        return bool(event.type or event.data.get("code"))
    return event.kind in _DEATHS or event.kind is Kind.EXCEPTION


def _died(events: Sequence[Event], ranks: Sequence[int | None]) -> bool:
    """Whether a rank that the others wait for had failed, which makes the wait a symptom."""
    wanted = set(ranks) - {None}
    return any(event.process.rank in wanted and _is_failure(event) for event in events)


def _dumped_after_a_crash(sampled: list[Member], events: Sequence[Event]) -> bool:
    """A server may dump the survivors of a crash."""
    logged = [m.sample.event for m in sampled if m.sample and m.sample.event.data.get("logged")]
    first = min(logged, key=lambda event: event.order, default=None)
    if first is None:
        return any(event.kind is Kind.GPU_FAULT for event in events)
    earlier = [event for event in events if event.log == first.log and event.order < first.order]
    served = max((event.order for event in earlier if _is_service(event)), default=0)
    return any(event.order > served and _is_failure(event) for event in earlier)


def _is_service(event: Event) -> bool:
    return event.kind is Kind.REQUEST and not event.data.get("probe") and event.data.get("status") == 200


def _served_afterwards(sampled: list[Member], events: Sequence[Event]) -> bool:
    """Whether the log that holds the dumps goes on to serve, and nothing fails."""
    dumps = [event for member in sampled for event in member.stacks]
    last = max(dumps, key=lambda event: event.order, default=None)
    if last is None or last.written:
        return False
    later = [event for event in events if event.log == last.log and event.order > last.order]
    troubled = any(_is_failure(event) or event.kind is Kind.ERROR for event in later)
    return not troubled and any(map(_is_service, later))


def _representative(members: list[Member]) -> Member:
    """Where no rank stands out, the one to quote: in its own code or kernel rather than waiting."""
    return max(
        members,
        key=lambda member: (
            bool(member.kernel_name) and not member.kernel_waits(),
            member.state == "elsewhere",
            member.state not in (None, "requests"),
            bool(member.sample or member.kernel),
            "number" in report_of(member),
        ),
    )


def _alike(members: list[Member]) -> bool:
    running = {member.kernel_name for member in members if member.kernel_name and not member.kernel_waits()}
    return len(set(map(shorten, running))) == 1


def _first_report(members: list[Member], lead: Member) -> list[tuple[Event, Evidence]]:
    """A logged time-out or mismatch, which reads better than a sequence number: the suspect's, or the first."""
    reports = [event for member in members for event in member.collectives if "operation" in event.data]
    own = [event for event in lead.collectives if "operation" in event.data and event.type == "mismatch"]
    return [(event, quote(event)) for event in (own or sorted(reports, key=lambda event: event.order))[:1]]


def _summary(members: list[Member], finding: Finding | None, state: State) -> str:
    if finding:
        suspects = finding.suspects
        several_hosts = len({member.process.host for member in members} - {None}) > 1
        said = f"{names(suspects, hosts=several_hosts)} {agree(finding.predicate, len(suspects))}"
        chosen = set(suspects)
        rest = [member for member in members if member not in chosen]
        if len(rest) == 1:
            return f"{said}; {names(rest)} waits"
        noun = "ranks" if rest and rest[0].rank is not None else "processes"
        return f"{said}; the other {len(rest)} {noun} wait" if rest else said
    if state == "slow":
        return "the server made progress between samples, or after them"
    if state == "idle":
        predicate = "waits for requests" if any(m.state == "requests" for m in members) else "is idle"
        return f"{everyone(members)} {agree(predicate, len(members))}"
    places = {_predicate(member) for member in members}
    if len(places) == 1:
        return f"{everyone(members)} {agree(places.pop(), len(members))}"
    return f"{len(members)} {everyone(members).split()[-1]} are in {len(places)} different places, and none stands out"


def _predicate(member: Member) -> str:
    if member.kernel_name:
        return (
            f"{'waits' if member.kernel_waits() else 'is stuck'} in the kernel {shorten(member.kernel_name)}"
        )
    if member.sample or member.kernel:
        return whereabouts(member)
    if member.halted_as:
        return member.halted_as
    if (trace := trace_of(member)) and trace.pending:
        return f"waits in {trace.pending[0].title(trace.groups)}"
    return f"waits in {position_of(report_of(member)) or 'a collective'}"


def _on_sampling(members: list[Member], judged: list[Member], state: State) -> list[Note]:
    sampled = [member for member in judged if member.sample or member.kernel]
    if state == "slow":
        moved = [member for member in members if member.moved]
        return [Note(text=sentence(f"{names(moved)} moved between samples"))] if moved else []
    if not sampled or state == "idle":
        return []
    if any(member.moved for member in sampled):
        return [Note(text="The samples differ, so the server may only have been slow.")]
    if all(member.repeated for member in sampled):
        return [Note(text=f"Two samples of {names(sampled)} show the same place.")]
    if any(member.sample and is_timed(member.sample) for member in sampled):
        return [Note(text="The stacks were dumped when a time limit ran out.")]
    return [Note(text="There is one sample of each process, and one sample cannot tell stuck from slow.")]
