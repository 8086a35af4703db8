"""What one kind of evidence concludes about the ranks."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from crashlens.diagnose.ranks.members import Member
from crashlens.model.report import Confidence

_Item = TypeVar("_Item")


@dataclass(slots=True)
class Finding:
    suspects: list[Member]
    state: str  # the suspects' state in the table: "behind"
    predicate: str  # what is said of one of them, verb first: "is behind"
    reason: str  # a whole sentence
    confidence: Confidence = "medium"
    in_kernel: bool = False  # the suspects' kernel is at fault


def odd_ones(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> list[_Item]:
    """Those that differ from a strict majority. Empty where all agree, or where there is no majority."""
    groups: dict[Hashable, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    largest = max(groups.values(), key=len, default=[])
    rest = [item for group in groups.values() if group is not largest for item in group]
    return rest if len(rest) < len(largest) else []
