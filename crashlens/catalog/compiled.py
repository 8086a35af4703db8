"""The catalog as plain data: cheap to cache, and to load without validating a single signature."""

from typing import TypedDict


class Entry(TypedDict):
    id: str
    path: str
    line: int
    json: str  # the signature
    fallback: bool
    refines: list[str]
    prose: list[str]


class Compiled(TypedDict):
    entries: list[Entry]
    shapes: dict[str, tuple[tuple[str, ...], bool]]  # a pattern's literals, and whether it needs a time limit
    owners: dict[str, int]  # a pattern's entry
    anchors: dict[str, list[int]]  # a literal, and the entries whose first condition it can meet
    unanchored: dict[str, list[int]]  # by kind of event, the entries that no literal leads to
    triggers: dict[str, list[str]]  # a literal, and the patterns that can make a plain line an event
