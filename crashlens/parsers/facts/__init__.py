"""Reads facts from a window: the engine, its launch and settings, versions and hardware."""

from crashlens.model.documents import Window
from crashlens.model.facts import Fact
from crashlens.parsers.facts import (
    arguments,
    calls,
    commands,
    configs,
    cpus,
    credentials,
    engines,
    gpus,
    hints,
    variables,
    versions,
)
from crashlens.parsers.facts.index import FactIndex
from crashlens.parsers.facts.names import canonical
from crashlens.parsers.facts.page import Page

__all__ = ["TRIGGERS", "canonical", "parse"]

TRIGGERS: frozenset[str] = (
    arguments.TRIGGERS
    | commands.TRIGGERS
    | configs.TRIGGERS
    | cpus.TRIGGERS
    | engines.TRIGGERS
    | gpus.TRIGGERS
    | variables.TRIGGERS
    | versions.TRIGGERS
)


def parse(window: Window) -> list[Fact]:
    page = Page(window)
    # Among facts of one name and weight the first holds, so the better source comes first.
    facts = [*arguments.parse(page), *engines.parse(page)]
    facts += commands.parse(page, FactIndex(facts).value("engine"))
    for form in (calls, configs, variables, versions, gpus, cpus, hints):
        facts.extend(form.parse(page))
    return [*facts, *engines.conclude(page, facts), *credentials.parse(page, facts)]
