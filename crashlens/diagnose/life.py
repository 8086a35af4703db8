"""Signs of life: what a run survived, and which phase it was in."""

from crashlens.catalog.matcher import same_process
from crashlens.diagnose.order import Clock
from crashlens.model.events import Event, Frame, Kind
from crashlens.model.report import Phase

# Replies that were on their way, and other replicas' work, still appear for a moment after a death.
_GRACE_SECONDS = 10.0
_GRACE_SIGNS = 3

# Where the log's own start and ready lines are not shown, the stack tells the phase.
_SERVING = frozenset(
    [
        "event_loop",
        "event_loop_normal",
        "event_loop_overlap",
        "run_busy_loop",
        "run_engine_loop",
        "engine_step",
        "step_async",
        "step",
        "run_batch",
        "exposed_step",
        "run_asgi",
        "_run_engine",
        "generate",
        "worker_busy_loop",
        "_executor_loop",
        "_update_requests",
    ]
)
_STARTING = frozenset(
    [
        "load_model",
        "load_weights",
        "init_device",
        "profile_run",
        "determine_num_available_blocks",
        "determine_available_memory",
        "_initialize_kv_caches",
        "capture_model",
        "capture",
        "compile_or_warm_up_model",
        "warmup",
        "init_cuda_graphs",
        "from_engine_args",
        "from_vllm_config",
        "create_engine_config",
        "__post_init__",
        "init_process_group",
        "wait_for_engine_startup",
        "_launch_subprocesses",
        "from_pretrained",
    ]
)


def is_progress(event: Event) -> bool:
    """A served request, or a step of work."""
    if event.kind == Kind.REQUEST:
        return event.data.get("status", 0) < 400 and not event.data.get("probe")
    return event.kind == Kind.STATUS and event.data.get("throughput") != 0 and "routine" not in event.data


def _is_serving(event: Event) -> bool:
    if event.kind == Kind.STATUS:
        return any(event.data.get(name) is not None for name in ("running", "waiting", "throughput"))
    return is_progress(event)


class Life:
    def __init__(self, events: list[Event], marks: dict[Event, str], clock: Clock) -> None:
        """`marks` holds the events that are a start, a ready or a stop."""
        self._clock = clock
        self._marked = {role: [e for e in marks if marks[e] == role] for role in ("start", "ready", "stop")}
        self.progress = [event for event in events if is_progress(event)]
        routine = {event.log: event for event in events if "routine" in event.data}
        self._routine = [*routine.values(), *self._marked["start"][-1:]]
        self._serving = [*self._marked["ready"], *filter(_is_serving, events)]
        self._first_serving = min(self._serving, key=lambda event: event.order, default=None)
        # Only each log's last signs can follow the most errors, which keeps a long log's cost linear.
        tails: dict[tuple[str, Kind, int | None], list[Event]] = {}
        for event in self.progress:
            tails.setdefault((event.log, event.kind, event.process.rank), []).append(event)
        self._tails = [event for tail in tails.values() for event in tail[-_GRACE_SIGNS - 1 :]]

    def ready_after(self, event: Event) -> bool:
        return any(self._clock.before(event, ready) for ready in self._marked["ready"])

    def went_on_after(self, event: Event) -> bool:
        """Whether start-up or routine logging went on, which is all that a lone error line needs."""
        return any(sign.log == event.log and sign.order > event.order for sign in self._routine)

    def sign_after(self, event: Event, *, died: bool) -> Event | None:
        """A sign that the server lived past the event. Where it `died` later, the sign must be a firm one."""
        later = self._clock.before
        for ready in self._marked["ready"]:
            if later(event, ready) and (event.log == ready.log or not died):
                return ready
        signs = [
            sign
            for sign in self._tails
            if (sign.kind == Kind.REQUEST or same_process(sign.process, event.process)) and later(event, sign)
        ]
        if not signs or not died:
            return signs[-1] if signs else None
        last = signs[-1]
        if last.kind == Kind.STATUS and last.process.rank is not None and last.process == event.process:
            return last
        gap = self._clock.gap(event, last)
        if gap is not None and last.time is not None and event.time is not None and gap > _GRACE_SECONDS:
            return last
        return last if sum(sign.count for sign in signs) > _GRACE_SIGNS else None

    def phase(self, event: Event) -> Phase | None:
        before = self._clock.before
        if any(before(stop, event) for stop in self._marked["stop"]) and not event.written:
            return "shutdown"
        functions = {frame.function.rpartition(".")[2] for frame in _frames(event)}
        by_stack: Phase | None = (
            "startup" if functions & _STARTING else "serving" if functions & _SERVING else None
        )
        if by_stack and event.written:
            return by_stack
        if self._first_serving and before(self._first_serving, event) is not False:
            return "serving"
        if by_stack:
            return by_stack
        shown = self._marked["start"] or self.progress or self._first_serving
        return "startup" if shown and not (event.written and event.quoted) else None


def _frames(event: Event) -> list[Frame]:
    return [*event.frames, *(frame for thread in event.threads for frame in thread.frames)]
