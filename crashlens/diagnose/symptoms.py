"""Folds what followed from the origin, and what was harmless, into counted lines."""

from collections.abc import Iterable, Iterator

from crashlens.diagnose.causality import Verdict
from crashlens.diagnose.findings import Finding, Standing
from crashlens.diagnose.fingerprint import normalise
from crashlens.diagnose.quoting import quote
from crashlens.diagnose.scene import Scene
from crashlens.model.events import Event, Kind
from crashlens.model.report import Symptom

_MOST = 200


def followers(scene: Scene, verdict: Verdict) -> list[Event]:
    """The events that follow from the origin or only wrap it, in file order."""
    events = [
        event
        for finding in scene.findings
        if _follows(scene, finding, verdict)
        for event in _lines(finding, verdict)
    ]
    events += [
        event
        for event in scene.events
        if event.kind == Kind.REQUEST and event.data.get("status", 0) >= 500
        and event is not verdict.event
        and (verdict.outcome == "error" or scene.clock.before(event, verdict.event) is not True or event.written)
    ]  # fmt: skip
    return sorted(events, key=lambda event: event.order)


def _follows(scene: Scene, finding: Finding, verdict: Verdict) -> bool:
    if finding is verdict.finding:
        return True
    if finding.standing == Standing.NONE or (finding.survived and verdict.outcome != "error"):
        return False
    if finding.standing in (Standing.HINT, Standing.STRAY) and not finding.event.written:
        return scene.clock.before(finding.top, verdict.event) is not True
    return True


def _lines(finding: Finding, verdict: Verdict) -> Iterator[Event]:
    shown = verdict.event if verdict.category != "unknown" else None
    if finding.event is not shown and (finding is not verdict.detection or verdict.category == "hang"):
        yield finding.event
    yield from reversed(finding.wrappers)


def set_aside(scene: Scene, followed: Iterable[Event], verdict: Verdict | None) -> list[Event]:
    """The errors that are neither the origin nor its symptoms."""
    taken = set(followed)
    if verdict:
        taken |= {f.event for f in (verdict.finding, verdict.detection) if f}
    return [
        finding.event
        for finding in scene.findings
        if finding.event not in taken
        and finding.role not in ("start", "ready", "stop")
        and (finding.event.kind != Kind.MESSAGE or finding.cause or finding.role == "noise")
    ]


def fold(events: Iterable[Event]) -> list[Symptom]:
    groups: dict[str, list[Event]] = {}
    places = set()
    for event in events:
        # A traceback's heading may also have been read as a line of its own.
        if (place := (event.file, event.line, event.text)) not in places:
            places.add(place)
            groups.setdefault(normalise(event.text[:200]), []).append(event)
    kept = list(groups.values())
    if len(kept) > _MOST:
        kept = kept[: _MOST * 3 // 4] + kept[-_MOST // 4 :]
    return [
        Symptom(
            text=quote(group[0].text),
            file=group[0].file,
            line=group[0].line or None,
            count=sum(event.count for event in group),
            ranks=sorted({event.process.rank for event in group if event.process.rank is not None}),
            label=group[0].process.label if group[0].process.rank is None else None,
        )
        for group in kept
    ]
