"""How sure the origin and category are, and what that rests on."""

from crashlens.catalog.matcher import Match
from crashlens.diagnose.attribution import Blame
from crashlens.diagnose.findings import Standing
from crashlens.diagnose.quoting import note
from crashlens.diagnose.verdict import Verdict
from crashlens.model.events import Event, Kind
from crashlens.model.report import Confidence, Note


def assess(verdict: Verdict, blame: Blame, followers: bool, past_fix: bool) -> tuple[Confidence, list[Note]]:
    level, reasons = _assess(verdict, blame)
    if past_fix:
        level = "medium" if level == "high" else "low"
        reasons.append(note("This version should already have the fix, so it may be another fault."))
    marks = _marks(verdict.match)
    if not reasons and not marks:
        others = "the other errors follow it" if followers else "no other error competes"
        reasons = [note(f"The message is unambiguous, and {others}.")]
    return level, reasons + marks


def _assess(verdict: Verdict, blame: Blame) -> tuple[Confidence, list[Note]]:
    finding, event = verdict.finding, verdict.event
    if verdict.from_prose:
        return "medium", [note("The text describes a known failure, but shows no output of it.")]
    if verdict.hang:
        return verdict.hang.confidence, list(verdict.hang.reasons)
    if finding is None:
        return "low", [note("Only the reply's status is shown, not the error behind it.")]
    if verdict.category == "unknown":
        if finding.standing == Standing.STRAY:
            return "low", [note("The line reports an error, but nothing tells of what kind.")]
        return "low", [note("Every error here only follows from another one.")]
    if blame.inferred:
        return "medium", [
            note(f"No line names the rank, but every rank except {blame.rank} reports a lost peer.")
        ]
    if finding.untied:
        return "medium", [note("Neither a pid nor a time ties this kernel log entry to the server.")]
    if event.quoted:
        return "medium", [note("The error is quoted in a sentence; the output around it is not shown.")]
    if finding.standing == Standing.ECHO:
        return "medium", [note("Only a line that repeats the error is shown, not the error itself.")]
    if finding.standing == Standing.UNEXPLAINED or finding.role == "stop":
        if verdict.category == "terminated" and event.kind != Kind.EXIT:
            return "medium", [note("No error comes before the stop, and the errors after it follow from it.")]
        return "medium", [note("No error in these files comes before it or explains it.")]
    if finding.standing == Standing.HINT and event.kind not in (Kind.HOST, Kind.SCHEDULER):
        return "medium", [note("It is the only line that explains the failure, but no stack ties the two.")]
    if rival := next((f for f in verdict.rivals if f.category != verdict.category), None):
        return "medium", [note("It comes first, but another error may be a failure of its own.", rival.event)]
    if verdict.match is None and not _speaks_for_itself(verdict):
        return "medium", [
            note("It is the first error that is no consequence; its kind is judged by its form.")
        ]

    reasons = []
    if verdict.category == "hang":
        reasons.append(note("The time-out shows that progress stopped, and no error comes before it."))
    if blame.witness:
        who = "it" if blame.witness.process.rank is None else f"rank {blame.witness.process.rank}"
        reasons.append(note(f"The launcher reports {who} dead of {blame.witness.type}.", blame.witness))
    return "high", reasons


def _speaks_for_itself(verdict: Verdict) -> bool:
    """Whether an error that no signature names still leaves no doubt of its category."""
    event, cause = verdict.event, verdict.finding.cause if verdict.finding else None
    if event.kind in (Kind.SIGNAL, Kind.GPU_FAULT):
        return True
    return event.kind == Kind.EXCEPTION and cause is not None and cause.signature.decisive


def _marks(match: Match | None) -> list[Note]:
    """The signature's own reasons."""
    notes = []
    for condition, by in match.met if match else ():
        if condition.says:
            value = "" if isinstance(by, Event) else str(by.value)[:80]
            notes.append(note(sentence(condition.says.replace("{value}", value)), by))
    return notes


def sentence(text: str) -> str:
    text = text.strip()
    first = text.split(" ", 1)[0]
    capital = text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
    return capital if capital.endswith((".", "?", "!")) else f"{capital}."
