"""Judges one run: lists, relates and ranks its candidates, and says what kind of failure the best one is."""

from dataclasses import dataclass

from crashlens import engines
from crashlens.catalog.matcher import Match
from crashlens.diagnose.candidates import OUTSIDE_KINDS, Candidate, earliest, is_failed_reply, list_candidates
from crashlens.diagnose.kernel_log import KernelLog
from crashlens.diagnose.phase import phase_of
from crashlens.diagnose.rank import rank
from crashlens.diagnose.ranks.stall import Stall
from crashlens.diagnose.relations import is_own_error, relate
from crashlens.diagnose.run import Run
from crashlens.diagnose.survival import failed_one_request
from crashlens.diagnose.wording import normalise
from crashlens.model.documents import Line
from crashlens.model.events import Event, Kind
from crashlens.model.report import Category, Outcome, Phase

_SAMPLES = (Kind.STACK, Kind.KERNEL, Kind.COLLECTIVE)
_MOST_SAMPLES_MATCHED = 64
_LAST_LINES = 3


@dataclass(slots=True)
class Verdict:
    outcome: Outcome
    origin: Candidate
    ranked: list[Candidate]  # all that competed, best first
    candidates: list[Candidate]  # all but noise, in the order of the input
    match: Match | None  # where the catalog knows the failure
    detection: Candidate | None  # where it was first noticed, if that is another place
    stall: Stall | None  # what the dumps show, where that bears on this failure
    phase: Phase | None

    @property
    def event(self) -> Event:
        return self.origin.event

    @property
    def category(self) -> Category:
        return self.origin.category

    @property
    def hang(self) -> Stall | None:
        """The stall, where it is the failure itself and did not follow from another."""
        return self.stall if self.category == "hang" else None


def judge(
    run: Run, prose: list[tuple[str, Line]], harmless: frozenset[str]
) -> tuple[list[Candidate], Verdict | None]:
    """All the candidates, and the failure if there is one. `harmless`: what a good run printed too."""
    candidates = list_candidates(run, prose)
    kernel_log = KernelLog(run.events)
    relevant = [one for one in candidates if _is_relevant(run, one, kernel_log, harmless)]
    relate(run, relevant)
    ranked = rank(run, [one for one in relevant if one.role != "stop" or one.named])
    live = [one for one in ranked if not one.survived]
    ended = (_warned_then_wound_up, _cut_off, _ends_on_bad_news)
    if not any(map(shows_failure, live)) and not any(check(run, live) for check in ended):
        ranked = _failed_requests(run, ranked)
    if not ranked:
        return candidates, None

    origin = ranked[0]
    detection = earliest(run, (one for one in live if _noticed(one, origin)))
    known = [
        one.named for one in (origin, detection) if one and one.named and one.category == origin.category
    ]
    match = max(known, key=lambda match: len(match.met), default=None)
    stall = run.stall if run.stall and _bears_on(run.stall, origin) else None
    if stall and origin.category == "hang":
        match = _hang_signature(run, stall, match)
    others = [one.top for one in relevant if not one.survived and one.top is not origin.top]
    phase = phase_of((detection or origin).top, run.life, run.clock, others, origin.category)
    phase = "shutdown" if origin.form == "silence" and origin.event in run.life.stops else phase
    return candidates, Verdict(
        _outcome(run, origin, live, stall), origin, ranked, relevant, match, detection, stall, phase
    )


def _is_relevant(run: Run, one: Candidate, kernel_log: KernelLog, harmless: frozenset[str]) -> bool:
    event = one.event
    if one.form != "error":
        return True
    if one.role in ("noise", "start", "ready") or (harmless and normalise(event.text) in harmless):
        return False
    if any(frame.function in engines.frames().background for frame in one.top.frames):
        return False  # The server does as well without that thread.
    if event.kind in (Kind.MESSAGE, *OUTSIDE_KINDS) and not (one.cause or one.marker):
        return event.alarming and one.votes.telling
    if one.is_symptom and one.category == "hang" and run.stall and run.stall.state in ("idle", "slow"):
        return False  # The server only fell silent, and its dumps show why.
    if event.kind == Kind.HOST and (tie := kernel_log.tie(event)) != "ours":
        one.proves, one.tied = None, False
        # A broken GPU is every process's trouble, whichever one met it.
        return tie == "unsure" or (one.category == "gpu-hardware" and event.time is None)
    return True


def shows_failure(one: Candidate) -> bool:
    """Whether it alone shows that something failed, unless it was lived past."""
    event = one.event
    if one.proves or is_own_error(one):
        return True
    if event.kind in OUTSIDE_KINDS:
        return bool(one.cause)
    if one.is_symptom and not (event.pasted or one.fatal or "cleaned up after" in one.relations):
        return (
            one.category not in ("unknown", "code-defect") and one.loud
        )  # A clean exit has its complaints too.
    if event.pasted and event.alarming and one.loud and not (one.cause or one.marker):
        return True
    # NCCL has no level above WARN, and a person pastes such a line as the error.
    known = bool(one.cause) or one.category.startswith("gpu")
    meant = one.loud or (event.pasted and event.kind == Kind.ERROR and known)
    return meant and event.kind in (Kind.EXCEPTION, Kind.ERROR) and one.role != "stop"


def _warned_then_wound_up(run: Run, live: list[Candidate]) -> bool:
    """A known warning is a failure where the server's clean-up comes next."""
    warning = earliest(run, (one for one in live if one.cause))
    return warning is not None and any(
        one.is_symptom and "cleaned up after" not in one.relations and run.clock.before(warning.top, one.top)
        for one in live
    )


def _ends_on_bad_news(run: Run, live: list[Candidate]) -> bool:
    """An error's words without its class or level, as a wrapper or a person passes them on, and no more."""
    return any(
        one.event.kind == Kind.MESSAGE
        and not one.marker
        and (one.cause or (one.event.alarming and not run.life.readies))
        and _is_last_word(run, one.top)
        for one in live
    )


def _is_last_word(run: Run, event: Event) -> bool:
    """A shell's or a loader's last word has no logger's level."""
    return not event.level and run.lines_after(event) < _LAST_LINES


def _cut_off(run: Run, live: list[Candidate]) -> bool:
    """A stop is the ordinary end of a server, but not of a start-up or a batch job that is under way."""
    life = run.life
    if life.readies or life.served or not (life.starts or life.working):
        return False
    return any(one.role == "stop" and not life.finished_before(one.top) for one in live)


def _failed_requests(run: Run, ranked: list[Candidate]) -> list[Candidate]:
    """Where nothing died, a request that the server failed is still the finding."""
    replies = (event for event in run.events if event.kind == Kind.REQUEST and is_failed_reply(event))
    # An error is logged just before the reply's access line, or just after it.
    beside = {event.order + step for event in replies for step in (-2, -1, 1)}
    beside |= {order - 1 for order, status in run.replies.items() if status in (400, 422)}

    def complained_of(one: Candidate) -> bool:
        """A person who pastes an error means it, whatever they pasted after it."""
        ready = one.relations.get("survived") in run.life.readies
        return one.top.pasted and is_own_error(one) and (one.event.kind == Kind.EXCEPTION or not ready)

    failed = [one for one in ranked if shows_failure(one) and "caught" not in one.relations]
    return [one for one in failed if failed_one_request(one) or one.top.order in beside or complained_of(one)]


def _noticed(one: Candidate, origin: Candidate) -> bool:
    if one.relations.get("detected") is not origin.event or len(one.relations) > 1 or one.event.quoted:
        return False
    alike = one.category == origin.category and (origin.form == "dumps" or not one.is_symptom)
    return alike or origin.event.kind in OUTSIDE_KINDS


def _bears_on(stall: Stall, origin: Candidate) -> bool:
    if stall.state in ("idle", "slow") or origin.form == "prose":
        return False
    if origin.category == "hang":
        return True
    # Ranks that all fail alike may disagree with only one, and a thread of the awaited rank may have died.
    untagged_thread = origin.event.process.rank is None and not origin.proves
    return bool(stall.suspects) and (stall.event.kind == Kind.COLLECTIVE or untagged_thread)


def _hang_signature(run: Run, stall: Stall, time_out: Match | None) -> Match | None:
    """The most specific of those that the time-out or any rank's sample meets."""
    samples = {
        (event.kind, event.kernel, *(frame.function for frame in event.frames[:3])): event
        for event in run.events
        if event.kind in _SAMPLES
    }
    matches = [
        match
        for event in [stall.event, *list(samples.values())[:_MOST_SAMPLES_MATCHED]]
        for match in run.matcher.matches(event)[:1]
        if match.signature.category == "hang"
    ] + ([time_out] if time_out else [])
    refined = {id for match in matches for id in run.catalog.ancestors(match.signature.id)}
    match = min(matches, key=lambda match: (match.signature.id in refined, -len(match.met)), default=None)
    run.matched.update([match.signature.id] if match else [])
    return match


def _outcome(run: Run, origin: Candidate, live: list[Candidate], stall: Stall | None) -> Outcome:
    if origin.category == "hang" or (stall and stall.event.kind != Kind.COLLECTIVE):
        return "hang"
    if origin.category in ("gpu-fault", "gpu-hardware", "terminated") or any(one.fatal for one in live):
        return "crash"
    answered = any(status < 400 and order > origin.top.order for order, status in run.replies.items())
    if origin.survived or failed_one_request(origin) or (answered and not origin.top.pasted):
        return "error"
    # A lone error line ends a start-up, but a server that serves logs many and goes on.
    lone_line = origin.event.kind in (Kind.ERROR, Kind.MESSAGE)
    last = _is_last_word(run, origin.top)
    launching = run.life.starts or (last and origin.category in ("environment", "configuration"))
    starting = launching and not (run.life.readies or run.life.working)
    ended = (starting and origin.category != "unknown") or _warned_then_wound_up(run, live)
    return "error" if lone_line and not ended else "crash"
