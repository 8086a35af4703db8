"""What the rules conclude about one run."""

from dataclasses import dataclass, field

from crashlens.catalog.matcher import Match
from crashlens.diagnose.findings import Finding
from crashlens.diagnose.fingerprint import normalise
from crashlens.diagnose.stall import Stall
from crashlens.model.events import Event
from crashlens.model.report import Category, Outcome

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

    @property
    def hang(self) -> Stall | None:
        """The stall, where it is the failure itself and did not follow from another."""
        return self.stall if self.category == "hang" else None

    def move_to(self, finding: Finding) -> None:
        """The origin lies further back, in this finding."""
        self.finding, self.event, self.match = finding, finding.event, finding.named
        self.category = finding.category


def same_error(one: Event, other: Event) -> bool:
    """Whether one line repeats the other's message, with or without its class or a wrapper."""
    short, long = sorted((_wording(one), _wording(other)), key=len)
    if len(short) < _SHARED_WORDS:
        return normalise(one.text) == normalise(other.text) or (len(short) > 3 and short == long)
    return short[:80] in long


def _wording(event: Event) -> str:
    return normalise(event.text.removeprefix(event.type).removeprefix(":") if event.type else event.text)
