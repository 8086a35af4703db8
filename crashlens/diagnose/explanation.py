"""Why the winning signature matched, and what the others lacked."""

from crashlens.catalog.matcher import Match
from crashlens.catalog.schema import Condition
from crashlens.diagnose.quoting import note
from crashlens.diagnose.scene import Scene
from crashlens.diagnose.verdict import Verdict
from crashlens.model.report import MatchDetail

_MOST = 8


def explain(scene: Scene, verdict: Verdict) -> list[MatchDetail]:
    winner = verdict.match or (verdict.finding.cause if verdict.finding else None)
    events = [verdict.event, *([verdict.detection.event] if verdict.detection else [])]
    others = {
        match.signature.id: match
        for event in ([] if verdict.from_prose else events)
        for match in scene.matcher.attempts(event)
        if winner is None or match.signature.id != winner.signature.id
    }
    runners_up = sorted(others.values(), key=lambda m: (not m.holds, len(m.lacked), m.signature.id))
    details = [_detail(match, won=False) for match in runners_up[:_MOST]]
    return [_detail(winner, won=True), *details] if winner else details


def _detail(match: Match, won: bool) -> MatchDetail:
    return MatchDetail(
        signature=match.signature.id,
        result="won" if won else "outranked" if match.holds else "missed",
        met=[note(_describe(met.condition), met.by) for met in match.met],
        lacked=[
            *map(_describe, match.lacked),
            *(f"the absence of {_describe(met.condition)}" for met in match.barred),
        ],
    )


def _describe(condition: Condition) -> str:
    if fact := condition.fact:
        bounds = (("=", fact.is_), ("~", fact.matches), (">", fact.above), ("<", fact.below))
        tests = " and ".join(f"{sign} {value}" for sign, value in bounds if value is not None)
        return f"{fact.name} {tests or 'set'}"
    test = condition.event
    assert test is not None
    parts = [
        " or ".join(test.kind) or "an event",
        *([f"of type /{test.type}/"] if test.type else []),
        *([f"saying /{_cut('|'.join(test.message))}/"] if test.message else []),
        *(f"with a frame /{_cut(frame)}/" for frame in test.frame),
        *([f"in a kernel /{test.kernel}/"] if test.kernel else []),
    ]
    return " ".join(parts)


def _cut(pattern: str) -> str:
    return pattern if len(pattern) <= 120 else f"{pattern[:117]}..."
