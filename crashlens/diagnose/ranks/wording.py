"""Phrases about ranks."""

from collections.abc import Sequence

from crashlens.diagnose.ranks.members import Member
from crashlens.support.text import runs_of

_MOST_NAMED = 6


def numbers(values: Sequence[int]) -> str:
    """`0-4, 6 and 7`. A long list is cut, so that a sentence about a thousand ranks stays one line."""
    runs = runs_of(sorted(set(values)))
    parts = [part for run in runs for part in ([run] if len(run) > 2 else [[value] for value in run])]
    words = [f"{part[0]}-{part[-1]}" if len(part) > 1 else str(part[0]) for part in parts[:_MOST_NAMED]]
    if len(parts) > _MOST_NAMED:
        words.append(f"{sum(map(len, parts[_MOST_NAMED:]))} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def ranks(values: Sequence[int]) -> str:
    return f"rank{'s' * (len(values) != 1)} {numbers(values)}"


def names(members: Sequence[Member], *, hosts: bool = False) -> str:
    known = [member.rank for member in members if member.rank is not None]
    pids = [member.process.pid for member in members if member.process.pid is not None]
    if len(known) == len(members):
        name = ranks(known)
    elif len(pids) == len(members):
        name = f"process{'es' * (len(pids) > 1)} {numbers(pids)}"
    else:
        name = "one process" if len(members) == 1 else f"{len(members)} processes"
    places = {member.process.host for member in members} if hosts else {None}
    return f"{name} on {host}" if len(places) == 1 and (host := places.pop()) else name


def everyone(members: Sequence[Member]) -> str:
    noun = "ranks" if all(member.rank is not None for member in members) else "processes"
    if len(members) == 1:
        return "the process" if members[0].rank is None and not members[0].process.pid else names(members)
    return f"both {noun}" if len(members) == 2 else f"all {len(members)} {noun}"


def agree(predicate: str, count: int) -> str:
    """Make a predicate's verb agree with its subject. Only the first word is the verb."""
    verb, _, rest = predicate.partition(" ")
    if count != 1:
        verb = {"is": "are", "has": "have"}.get(verb) or verb.removesuffix("s")
    return f"{verb} {rest}".strip()


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
