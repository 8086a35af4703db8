"""What can be told of a pattern without running it: the literals it needs, and whether it can run away."""

from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

_MOST_SPELLINGS = 48
_LONG_ENOUGH = 14  # past this, a longer literal is hardly rarer, and fewer literals are worth more
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_ZERO_WIDTH = ("AT", "ASSERT", "ASSERT_NOT")
_WIDE = 16  # a repeat with a higher bound counts as unbounded

Nodes = Any  # the parse tree of `re`
Strings = frozenset[str]
_EMPTY: Strings = frozenset({""})


class Shape(NamedTuple):
    literals: tuple[str, ...]  # in lower case; every match holds one. Empty where none can be named.
    risky: bool  # it may backtrack for long, so it must run under a time limit


def shape_of(pattern: str) -> Shape:
    """Raises re.error for a malformed pattern."""
    tree = _parser.parse(pattern)
    needed = _sequence(tree)[1] or frozenset()
    minimal = (one for one in needed if not any(other != one and other in one for other in needed))
    return Shape(tuple(sorted(minimal)), _risky(tree))


def _sequence(nodes: Nodes) -> tuple[Strings | None, Strings | None]:
    """All the strings that the nodes match, if few; and strings one of which every match holds."""
    choices: list[Strings | None] = []
    run, whole = _EMPTY, True
    for operation, argument in nodes:
        exact, needed = _node(operation.name, argument)
        if exact is not None and len(run) * len(exact) <= _MOST_SPELLINGS:
            choices.append(run)
            run = frozenset(start + end for start in run for end in exact)
        else:
            choices += [run, needed]
            run, whole = exact or _EMPTY, False
    usable = [choice for choice in [*choices, run] if choice and "" not in choice]
    return (run if whole else None), max(usable, key=_selectivity, default=None)


def _selectivity(strings: Strings) -> tuple[int, int, int]:
    shortest = min(map(len, strings))
    return min(shortest, _LONG_ENOUGH), -len(strings), shortest


def _node(operation: str, argument: Any) -> tuple[Strings | None, Strings | None]:
    if operation == "LITERAL":
        return frozenset({chr(argument).lower()}), None
    if operation in _ZERO_WIDTH:
        return _EMPTY, None
    if operation == "IN" and all(kind.name == "LITERAL" for kind, _ in argument):
        return frozenset(chr(code).lower() for _, code in argument), None
    if operation == "SUBPATTERN":
        return _sequence(argument[3])
    if operation == "BRANCH":
        branches = [_sequence(branch) for branch in argument[1]]
        return _union([exact for exact, _ in branches]), _union([needed for _, needed in branches])
    if operation in _REPEATS:
        least, most, body = argument
        exact, needed = _sequence(body)
        if (least, most) == (0, 1) and exact is not None:
            return exact | _EMPTY, None
        return None, needed if least else None
    return None, None


def _union(parts: list[Strings | None]) -> Strings | None:
    known = [part for part in parts if part is not None]
    return frozenset[str]().union(*known) if len(known) == len(parts) else None


def _walk(nodes: Nodes) -> Iterator[tuple[str, Any]]:
    for operation, argument in nodes:
        yield operation.name, argument
        if operation.name == "BRANCH":
            for branch in argument[1]:
                yield from _walk(branch)
        elif operation.name in (*_REPEATS, "SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            yield from _walk(argument[-1])


def _risky(tree: Nodes) -> bool:
    wide = 0
    for operation, argument in _walk(tree):
        if operation in ("GROUPREF", "GROUPREF_EXISTS", "ATOMIC_GROUP"):
            return True
        if operation in _REPEATS and argument[1] > 1:
            if any(inner == "BRANCH" or inner in _REPEATS for inner, _ in _walk(argument[2])):
                return True
            wide += argument[1] > _WIDE and any(inner == "ANY" for inner, _ in _walk(argument[2]))
    return wide > 2
