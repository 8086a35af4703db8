"""What a flight-recorder dump says of one rank. A COLLECTIVE event carries it as `data["trace"]`."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Group(NamedTuple):
    description: str
    ranks: tuple[int, ...]


class Operation(NamedTuple):
    group: str  # its name, which all members share
    number: int  # in the group's sequence of collectives, or of sends and receives
    name: str
    state: str = "scheduled"
    p2p: bool = False
    peer: int | None = None  # the global rank at the other end of a send or receive
    local_id: int | None = None  # the group's id in this process alone
    shape: str = ""

    def title(self, groups: dict[str, Group]) -> str:
        group = groups.get(self.group)
        known = group is not None and group.description not in ("", "undefined")
        where = group.description if group and known else f"group {self.group}"
        return f"{self.name.strip('_')} {self.number} in {where}"


@dataclass(slots=True)
class Trace:
    groups: dict[str, Group]  # by name
    counters: dict[int, tuple[int, int]]  # by local id: the last enqueued and the last completed
    pending: list[Operation] = field(default_factory=list)  # oldest first
    latest: dict[str, int] = field(default_factory=dict)  # by group: the newest collective on record
    local_ids: dict[str, int] = field(default_factory=dict)  # by group, where an entry tells
