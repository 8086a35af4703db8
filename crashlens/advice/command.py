"""Applies a change to a launch: a command line for people, or a program's arguments and environment."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from crashlens.advice.spelling import spelling_of
from crashlens.model.facts import Value
from crashlens.model.report import Change
from crashlens.parsers.facts.index import FactIndex, options_in, same, shown
from crashlens.parsers.facts.launch import Launch, Option, read_launch, split_arguments
from crashlens.parsers.facts.page import GUESSED, PRINTED
from crashlens.support import shell

_MASKED = "redacted-"
_IDENTITY = ("engine", "model", "port", "node_rank", "disaggregation_mode")  # what tells two servers apart


class _Inexpressible(Exception):
    """The change cannot be made on the command line."""


def rewrite(change: Change, facts: FactIndex) -> str | None:
    """The user's own launch with the change made; None where a command line cannot say that."""
    launch = _failed_launch(facts)
    if launch is None or launch.engine not in (None, facts.value("engine")):
        return None
    before = launch.line()
    try:
        _edit_options(launch, change)
        for name in _variables(change.unset):
            _drop_variable(launch, name)
            if f"{name}=" not in str(facts.value("command")):
                if launch.container is not None:
                    raise _Inexpressible
                launch.head[:0] = ["env", "-u", name]  # It was exported before the command.
    except _Inexpressible:
        return None
    for name in _variables(change.set):
        present = facts.get(f"env.{name}")  # It may be set under its other name.
        value = _merged(present.value if present else None, change.set[f"env.{name}"])
        _set_variable(launch, present.name[4:] if present else name, value)
    if launch.line() == before:
        return None
    # A capture masks values. The shell that started the server still has those of its variables.
    for at, name, value in list(launch.variables()):
        if _MASKED in value:
            launch.head[at] = launch.head[at].removesuffix(value) + shell.reference(f"{name}:?")
    return None if _MASKED in launch.line() else launch.line()


def apply(
    change: Change, argv: Sequence[str], environment: Mapping[str, str]
) -> tuple[list[str], dict[str, str]] | None:
    """New arguments and a new environment. None where they cannot say the change, or it changes nothing."""
    launch = split_arguments(list(argv)) or Launch(None, list(argv), None, [])
    before, variables = launch.words(), dict(environment)
    try:
        _edit_options(launch, change)
    except _Inexpressible:
        return None
    for name in _variables(change.unset):
        _drop_variable(launch, name)
        variables.pop(name, None)
    for name in _variables(change.set):
        _drop_variable(launch, name)
        variables[name] = _merged(variables.get(name), change.set[f"env.{name}"])
        if launch.container is not None or "sudo" in launch.head:
            _set_variable(launch, name, variables[name])
    return None if (launch.words(), variables) == (before, environment) else (launch.words(), variables)


def _failed_launch(facts: FactIndex) -> Launch | None:
    """Of several servers, the one whose model or port the log shows."""
    lines = [fact for fact in facts.sources() if fact.name == "replay"]
    replayed = {fact.file for fact in lines}
    lines += [fact for fact in facts.sources() if fact.name == "command" and fact.file not in replayed]
    servers: dict[tuple[Value, ...], Launch] = {}
    for fact in sorted(lines, key=lambda fact: -fact.weight):
        if launch := read_launch(shell.split(str(fact.value))[0]):
            launch.complete &= fact.name == "command" or fact.weight > GUESSED
            given: dict[str, Value] = {"engine": launch.engine, "model": launch.model}
            given.update(pair for one in launch.options for pair in one.settings())
            servers.setdefault(tuple(given.get(name) for name in _IDENTITY), launch)
    for at, name in enumerate(_IDENTITY):
        if len(servers) > 1 and (printed := facts.get(name)) and printed.weight == PRINTED:
            servers = {key: launch for key, launch in servers.items() if same(key[at], printed.value)}
    return (
        next((launch for launch in servers.values() if launch.complete), None) if len(servers) == 1 else None
    )


def _variables(names: Iterable[str]) -> list[str]:
    return [name[4:] for name in names if name.startswith("env.")]


def _edit_options(launch: Launch, change: Change) -> None:
    _remove(launch, [name for name in change.unset if not name.startswith("env.")])
    for name, value in change.set.items():
        if not name.startswith("env."):
            _set_option(launch, name, value)


def _remove(launch: Launch, names: list[str]) -> None:
    count = len(launch.options)
    launch.options = [option for option in launch.options if option.name not in names]
    found = len(launch.options) < count
    for name in names:
        parent, dot, path = name.partition(".")
        if dot and (option := _option(launch, parent)):
            _edit_json(option, path.split("."), None)
            found = True
    if names and not found:  # It was set in a file.
        raise _Inexpressible


def _drop_variable(launch: Launch, name: str) -> bool:
    places = [at for at, other, _ in launch.variables() if other == name]
    for at in reversed(places):
        introduced = at > 0 and launch.head[at - 1] in ("-e", "--env", "-x")
        del launch.head[at - introduced : at + 1]
    return bool(places)


def _set_variable(launch: Launch, name: str, value: str) -> None:
    _drop_variable(launch, name)
    assignment = f"{name}={shell.clean(value)}"
    if (at := launch.container) is not None:
        launch.head[at:at] = ["-e", assignment]
    elif "sudo" in launch.head:  # sudo clears the environment
        at = launch.head.index("sudo") + 1
        while launch.head[at] in ("-E", "-H"):
            at += 1
        launch.head.insert(at, assignment)
    else:
        launch.head.insert(0, assignment)


def _merged(current: Value, value: Value) -> str:
    """A variable such as PYTORCH_CUDA_ALLOC_CONF keeps the options that the remedy does not name."""
    text = str(int(value)) if isinstance(value, bool) else shown(value)
    if not options_in(value) or not options_in(current):
        return text
    keys = options_in(value)
    kept = [part for part in str(current).split(",") if part.partition(":")[0].strip().lower() not in keys]
    return ",".join([*kept, text])


def _set_option(launch: Launch, name: str, value: Value) -> None:
    spelling = spelling_of(launch.engine)
    flag = spelling.flag(name)
    if flag is None or name.startswith("version."):
        raise _Inexpressible
    if "." in name and name not in spelling.flags:
        _set_member(launch, flag, name, value)
        return
    if name == "model" and launch.model is not None:
        launch.model = shown(value)
        return
    if value is False:
        new = [Option(f"--no-{flag[2:]}")] if spelling.negates else []
    else:
        new = [Option(flag, [] if value is True else _values(value))]
    places = [at for at, option in enumerate(launch.options) if option.name == name]
    if not places and not new:
        raise _Inexpressible
    launch.options = [option for option in launch.options if option.name != name]
    at = places[0] if places else len(launch.options)
    launch.options[at:at] = new


def _values(value: Value) -> list[str]:
    text = shell.clean(shown(value))
    return text.split() if text.replace(" ", "").isdigit() else [text]


def _set_member(launch: Launch, flag: str, name: str, value: Value) -> None:
    """vLLM takes a nested config as JSON, or member by member."""
    parent, _, path = name.partition(".")
    if member := _option(launch, name):
        member.values = [shown(value)]
    elif option := _option(launch, parent):
        _edit_json(option, path.split("."), value)
    elif any(option.name.startswith(f"{parent}.") for option in launch.options):
        launch.options.append(Option(f"{flag}.{path}", [shown(value)]))
    elif _option(launch, "config"):  # A flag would replace the whole of what the file gives.
        raise _Inexpressible
    else:
        launch.options.append(Option(flag, ["{}"]))
        _edit_json(launch.options[-1], path.split("."), value)


def _option(launch: Launch, name: str) -> Option | None:
    return next((option for option in reversed(launch.options) if option.name == name), None)


def _edit_json(option: Option, path: list[str], value: Value) -> None:
    """Set a member, or with None drop it."""
    try:
        document = node = json.loads(option.values[0])
        for key in path[:-1]:
            node = node.setdefault(key, {})
        members: dict[str, Any] = node
        if value is None:
            members.pop(path[-1], None)
        else:
            members[path[-1]] = value
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _Inexpressible from None
    option.values = [json.dumps(document)]
