"""Picks the origin among a run's findings."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from crashlens.catalog.matcher import Match, same_process
from crashlens.diagnose.findings import Finding, Standing
from crashlens.diagnose.fingerprint import normalise
from crashlens.diagnose.scene import Scene
from crashlens.diagnose.stall import Stall
from crashlens.model.events import Event, Kind
from crashlens.model.report import Category, Outcome

_GPU_TROUBLE = ("gpu-fault", "gpu-hardware", "gpu-oom", "gpu-runtime")
_HARDWARE_EXPLAINS = ("gpu-fault", "gpu-runtime", "hang", "communication", "native-crash", "unknown")
_REQUEST_HANDLERS = ("run_asgi", "run_endpoint_function", "stream_response")
_SHARED_WORDS = 24  # characters of message that make two lines the same error


@dataclass(slots=True)
class Verdict:
    outcome: Outcome
    category: Category
    event: Event  # the line to quote
    finding: Finding | None = None
    match: Match | None = None  # where the catalog knows the failure
    detection: Finding | None = None  # where it was first noticed, if that is another place
    stall: Stall | None = None
    from_prose: bool = False
    rivals: list[Finding] = field(default_factory=list)  # other causes that the origin does not explain

    @classmethod
    def of(cls, finding: Finding, outcome: Outcome) -> "Verdict":
        return cls(outcome, finding.category, finding.event, finding, finding.named)


def find_origin(scene: Scene, sampled: bool) -> Verdict | None:
    """`sampled`: dumps show a stall, so a GPU error that came after the time-out is its symptom."""
    live = [f for f in scene.findings if f.standing != Standing.NONE and not f.survived]
    if stop := _stop_that_came_first(scene, live):
        return _judge_stop(scene, stop, live)
    if not any(_shows_failure(finding) for finding in live):
        return _failed_request(scene)

    best = _best(scene, live, sampled)
    if best.standing >= Standing.ECHO:
        best = _survived_cause(scene, best, live) or best
    best = _fullest(best, live)
    verdict = Verdict.of(best, _outcome(best, live))
    _look_behind_gpu_error(scene, verdict, live)
    _look_outside(verdict, live)
    verdict.rivals = [
        f
        for f in live
        if f.standing == Standing.CAUSE
        and f is not verdict.detection
        and not same_error(f.event, verdict.event)
    ]
    return verdict


def same_error(one: Event, other: Event) -> bool:
    """Whether one line repeats the other's message, with or without its class or a wrapper."""
    short, long = sorted((_wording(one), _wording(other)), key=len)
    if len(short) < _SHARED_WORDS:
        return normalise(one.text) == normalise(other.text) or (len(short) > 3 and short == long)
    return short[:80] in long


def _wording(event: Event) -> str:
    text = event.text.removeprefix(event.type).removeprefix(":") if event.type else event.text
    return normalise(text)


def _shows_failure(finding: Finding) -> bool:
    event = finding.event
    if finding.proves or finding.standing == Standing.CAUSE:
        return True
    if event.kind == Kind.EXCEPTION:
        return finding.standing != Standing.HINT
    if event.kind in (Kind.HOST, Kind.SCHEDULER):
        return finding.standing <= Standing.UNEXPLAINED
    return event.kind == Kind.ERROR and event.level not in ("debug", "info", "warning")


def _first(scene: Scene, findings: Iterable[Finding]) -> Finding | None:
    first = None
    for finding in findings:
        if first is None or scene.clock.before(finding.top, first.top):
            first = finding
    return first


def _claim(finding: Finding) -> float:
    """What a person quotes in a sentence counts for less than any output that says as much."""
    if finding.event.quoted:
        return max(finding.standing, Standing.UNEXPLAINED) + finding.standing / 10 + 0.1
    return finding.standing


def _best(scene: Scene, live: list[Finding], sampled: bool) -> Finding:
    claim = min(map(_claim, live))
    peers = [finding for finding in live if _claim(finding) == claim]
    if claim == Standing.UNEXPLAINED:
        # A process's own last words say more than the launcher's report, and a fault more than a stop.
        peers = [f for f in peers if f.category != "terminated" or f.event.kind != Kind.EXIT] or peers
    best = _first(scene, peers)
    assert best is not None
    if claim == Standing.UNEXPLAINED and best.event.kind == Kind.EXIT:
        own = (f for f in peers if f.event.kind != Kind.EXIT and f.category == best.category)
        return next(own, best)
    if best.category == "hang" and not sampled:
        # Whoever reports a time-out was only waiting, and a rank that failed is what it waited for.
        failed = (f for f in peers if f.category in _GPU_TROUBLE and not _same_rank(f, best))
        return _first(scene, failed) or best
    if claim == Standing.CAUSE and best.named is None and not best.event.written:
        return _killed_first(scene, best, live) or best
    return best


def _same_rank(one: Finding, other: Finding) -> bool:
    return one.event.process.rank is not None and one.event.process.rank == other.event.process.rank


def _killed_first(scene: Scene, best: Finding, live: list[Finding]) -> Finding | None:
    """A process that a signal killed before another's unknown exception is likelier the cause of it."""
    if best.event.kind != Kind.EXCEPTION:
        return None
    return _first(
        scene,
        (
            f
            for f in live
            if f.event.kind == Kind.EXIT
            and f.standing <= Standing.UNEXPLAINED
            and f.event.type in ("SIGKILL", "SIGSEGV", "SIGBUS", "SIGILL")
            and not _same_rank(f, best)
            and scene.clock.before(f.top, best.top)
        ),
    )


def _fullest(best: Finding, live: list[Finding]) -> Finding:
    """An error is often logged as one line and then with its traceback, which is the one to show."""
    if best.event.frames or best.event.threads or best.event.kind in (Kind.EXIT, Kind.GPU_FAULT):
        return best
    for finding in live:
        if (
            finding.event.frames
            and finding.standing <= max(best.standing, Standing.ECHO)
            and same_process(finding.event.process, best.event.process)
            and same_error(finding.event, best.event)
        ):
            finding.proves = finding.proves or best.proves
            return finding
    return best


def _survived_cause(scene: Scene, best: Finding, live: list[Finding]) -> Finding | None:
    """An error that seemed survived is the origin after all where a fatal line repeats it."""
    causes = [f for f in scene.findings if f.survived and f.standing == Standing.CAUSE]
    for cause in reversed(causes[-32:]):
        if any(same_error(cause.event, finding.event) for finding in live[:32] if finding.proves):
            return cause
    # In a paste, lines between the cause and the death are a poor guide: they may be another replica's.
    pasted = (f for f in causes if f.event.written and f.event.frames)
    return next(pasted, None) if best.standing >= Standing.STRAY else None


def _outcome(origin: Finding, live: list[Finding]) -> Outcome:
    if origin.category == "hang":
        return "hang"
    if origin.category in ("gpu-fault", "gpu-hardware") or any(f.proves == "crash" for f in live):
        return "crash"
    if _failed_one_request(origin) or origin.event.kind in (Kind.ERROR, Kind.MESSAGE):
        return "error"
    return "crash"


def _failed_one_request(finding: Finding) -> bool:
    if finding.proves == "error" or finding.category == "request":
        return True
    return any(frame.function in _REQUEST_HANDLERS for link in finding.top.chain() for frame in link.frames)


def _failed_request(scene: Scene) -> Verdict | None:
    """Nothing died. A request that the server failed is still the finding."""
    survived = [f for f in scene.findings if f.survived]
    refused = [
        event
        for event in scene.events
        if event.kind == Kind.REQUEST and not event.data.get("probe") and _is_refusal(event)
    ]
    after_error = {event.order - step for event in refused for step in (1, 2)}
    after_error |= {event.order + 1 for event in refused}
    failed = [
        f
        for f in survived
        if _shows_failure(f)
        and (
            _failed_one_request(f)
            or f.top.order in after_error
            or (f.event.written and f.standing == Standing.CAUSE and scene.life.phase(f.top) != "startup")
        )
    ]
    if failed:
        best = _fullest(_best(scene, failed, sampled=False), failed)
        return Verdict.of(best, "error")
    if refused:
        status = refused[0].data["status"]
        return Verdict("error", "request" if status < 500 else "unknown", refused[0])
    return None


def _is_refusal(event: Event) -> bool:
    """A client's bad request is routine in a server's log; pasted into an issue, it is the complaint."""
    status: int = event.data.get("status", 0)
    return status == 500 or (event.written and status in (400, 422, 502, 504))


def _stop_that_came_first(scene: Scene, live: list[Finding]) -> Finding | None:
    stops = [f for f in scene.findings if f.role == "stop" and not scene.life.ready_after(f.top)]
    stop = _first(scene, stops)
    if stop is None:
        return None
    signalled = any(f.named for f in stops)
    for finding in live:
        if not _shows_failure(finding):
            continue
        if finding.category == "terminated" or (signalled and finding.standing >= Standing.UNEXPLAINED):
            if finding.category == "terminated" or not scene.clock.before(finding.top, stop.top):
                continue
            # One node's peers notice a stop before its own line reaches the merged log.
            gap = scene.clock.gap(finding.top, stop.top)
            if finding.proves != "crash" or (gap is not None and gap < 1 and finding.marker is None):
                continue
            return None
        if not scene.clock.before(stop.top, finding.top):
            return None
        # A server also shuts down because its engine died, and the cause may be flushed after that line.
        if finding.standing == Standing.CAUSE and (finding.event.written or not signalled):
            return None
    return stop


def _judge_stop(scene: Scene, stop: Finding, live: list[Finding]) -> Verdict | None:
    """An orderly stop is no failure; one that ends in errors is a termination."""
    if not any(_shows_failure(finding) for finding in live):
        return _failed_request(scene)
    stops = (f for f in scene.findings if f.role == "stop" and f.named)
    interrupts = (f for f in live if f.category == "terminated")
    chosen = _first(scene, stops) or _first(scene, interrupts)
    if chosen is None:
        # Nothing shows a signal, so the server may as well have shut itself down over an unseen error.
        return Verdict.of(_best(scene, live, sampled=False), "crash")
    verdict = Verdict("crash", "terminated", chosen.event, chosen, chosen.named)
    _look_outside(verdict, live)
    return verdict


def _look_behind_gpu_error(scene: Scene, verdict: Verdict, live: list[Finding]) -> None:
    """The call that reports a GPU fault only noticed it. A core, assert or sanitizer shows the source."""
    faults = [f for f in live if f.event.kind == Kind.GPU_FAULT]
    if not faults or verdict.category not in ("gpu-fault", "gpu-runtime", "native-crash", "unknown"):
        return
    noticed = _first(
        scene,
        (f for f in live if f.category == "gpu-fault" and f.event.kind not in (Kind.GPU_FAULT, Kind.HOST)),
    )
    if verdict.event.kind != Kind.GPU_FAULT:
        ours = [f for f in faults if same_process(f.event.process, verdict.event.process)]
        fault = _first(scene, ours or faults)
        assert fault is not None
        if fault.event.quoted and not verdict.event.quoted:
            return
        verdict.finding, verdict.event, verdict.category = fault, fault.event, fault.category
        verdict.match = fault.named
    verdict.detection = _fullest(noticed, live) if noticed else None
    other = verdict.detection.named if verdict.detection else None
    if other and (verdict.match is None or len(other.met) > len(verdict.match.met)):
        verdict.match = other


def _look_outside(verdict: Verdict, live: list[Finding]) -> None:
    """The kernel log and the scheduler know what a process cannot: broken hardware, and who sent a signal."""
    for finding in live:
        if finding.standing > Standing.HINT or finding is verdict.finding:
            continue
        outside = finding.event.kind in (Kind.HOST, Kind.SCHEDULER)
        hardware = finding.category == "gpu-hardware" and verdict.category in _HARDWARE_EXPLAINS
        if hardware or (outside and verdict.category == "terminated"):
            verdict.detection = verdict.detection or verdict.finding
            verdict.finding, verdict.event, verdict.match = finding, finding.event, finding.named
            verdict.category = finding.category
            return
