"""One unit of work for triage, and what its tracker says about it."""

from typing import Literal, NamedTuple

Texts = tuple[tuple[str, str], ...]  # each with the name to cite it by


class Issue(NamedTuple):
    """What an export tells of a case. Any of it may be missing."""

    title: str | None = None
    state: Literal["open", "closed"] | None = None
    state_reason: str | None = None  # completed, not_planned, duplicate, ...
    created: str | None = None  # YYYY-MM-DD
    closed: str | None = None
    url: str | None = None
    labels: tuple[str, ...] = ()


class Case(NamedTuple):
    """Has a `path` to read, `texts` in memory, or the `error` that kept it from being read."""

    id: str
    source: str
    path: str | None = None
    texts: Texts = ()  # an issue's title and body, and its reporter's comments
    replies: Texts = ()  # other people's comments
    error: str | None = None
    issue: Issue | None = None
    warning: str | None = None  # about its source, to be shown once
