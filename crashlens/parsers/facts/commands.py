"""Launch commands in scripts, logs, terminal pastes and sentences."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from crashlens.engines import ENGINE_NAMES, recognition
from crashlens.model.documents import Line
from crashlens.model.facts import Fact, Value
from crashlens.parsers.facts import manifests
from crashlens.parsers.facts.launch import ENTRY, IMAGES, Launch, read_launch
from crashlens.parsers.facts.names import is_secret, typed
from crashlens.parsers.facts.page import GIVEN, GUESSED, Page
from crashlens.parsers.facts.replay import replay
from crashlens.support import shell
from crashlens.support.text import deferred

_MARKS = {"torchrun ", "-m dynamo.", *(mark for own in recognition() for mark in own.command_marks)}
_LITERALS = ("launch_server", *_MARKS)
TRIGGERS = frozenset({".launch_server", *_MARKS})

_WRAPPERS = (
    r"(?:sudo|nohup|env|numactl|taskset|torchrun|mpirun|srun|trtllm-llmapi-launch|uv run"
    r"|(?:docker|podman|nerdctl) +(?:run|exec))"
)
_BEGINNING = deferred(rf"(?<![^\s`*:：\"'(])(?:{_WRAPPERS} |[A-Z][A-Za-z0-9_]*+=)")
_WRAPPER = deferred(_WRAPPERS + " ")
_PROGRAM = deferred(
    r"(?<![\w./~-])(?:[\w./~-]{0,200}python[\d.]* +(?:-[uOB] +)*(?:-m +)?)?[\w./~-]{0,200}$", re.ASCII
)
_CONTINUED = deferred(r"\\\s*(?:#.*)?$")
_FLAG_LINE = deferred(r"\s*--[a-z]")
_NOT_RUN = deferred(r"(?i)(?:usage|example|e\.g\.|pkill|grep)\W[^:]{0,20}$|^\s*#\s*$")
_ADVISED = deferred(r"(?i)\b(?:please|try|instead|consider|recommended|you can)\b")
_JOINING_WORDS = (
    "with",
    "without",
    "using",
    "via",
    "and",
    "or",
    "to",
    "for",
    "plus",
    "again",
    "command",
    "is",
)
_MODEL_LIKE = deferred(r"[/\d\0]")
_MAX_LINES = 200
_MAX_LENGTH = 16_000
_MAX_COMMANDS = 50
_MAX_IN_LINE = 4


class _Found(NamedTuple):
    launch: Launch
    first: int  # the indexes of its lines
    last: int


def parse(page: Page, engine: Value) -> Iterator[Fact]:
    """`engine` is the one that the window's output shows, if any."""
    found = [_Found(*launch) for launch in manifests.launches(page)]
    end = -1
    for index, _ in list(page.search(ENTRY, *_LITERALS))[:_MAX_COMMANDS]:
        taken = index <= end or any(other.first <= index <= other.last for other in found)
        for entry in () if taken else islice(ENTRY.finditer(page.texts[index]), _MAX_IN_LINE):
            if (command := _read(page, index, entry)) and command not in found:
                found.append(command)
                end = command.last
    found.sort(key=lambda command: command.first)
    replays = [replay(page, *command) for command in found]
    # A report may launch a second engine for comparison, before or after the one that failed.
    compared = len({command.launch.engine for command in found} & ENGINE_NAMES.keys()) > 1
    if page.pasted and found:
        # Later commands are other nodes, or the variant that works: their flags were not in effect.
        found = [max(found, key=lambda command: _merit(command.launch, engine))]
    for command in found:
        if command.launch.engine and not compared:
            yield page.fact("engine", command.launch.engine, command.first, GIVEN)
        yield from _facts(page, command)
    if len(replays) > 1 or any(
        fact.value != found[0].launch.line() or fact.weight == GUESSED for fact in replays
    ):
        yield from replays
    if not found and page.pasted:
        yield from _stray_flags(page)


def _merit(launch: Launch, engine: Value) -> tuple[bool, ...]:
    known = launch.engine in ENGINE_NAMES
    return bool(engine) and launch.engine == engine, known, len(launch.options) > 0, launch.complete


def _read(page: Page, index: int, entry: re.Match[str]) -> _Found | None:
    first = index
    while first > max(0, index - _MAX_LINES) and page.texts[first - 1].rstrip().endswith("\\"):
        first -= 1
    above = "".join(text.rstrip()[:-1] + " " for text in page.texts[first:index])
    before = (above + page.texts[index][: entry.start()])[-_MAX_LENGTH:]
    after, last = _rest(page, index, entry.start())
    program = _PROGRAM.search(before, max(0, len(before) - 420))
    lead, name = (before[: program.start()], program[0]) if program else (before, "")
    advised = page.lines[index].line_kind == "output" and _ADVISED.search(lead[-120:])
    if advised or _NOT_RUN.search(lead[-60:]):
        return None
    words, left = shell.split(name + after.partition("**")[0])
    launch = read_launch(_wrappers(lead) + words)
    if launch is None or not (
        launch.options or lead.startswith("$ ") or _MODEL_LIKE.search(launch.model or "")
    ):
        return None
    if _is_a_mention(launch, page.lines[index], lead):
        return None
    if launch.head[-1].endswith(entry[0]) and entry[0].startswith(IMAGES):
        overridden = any(word.startswith("--entrypoint") for word in launch.head)
        if overridden or launch.container is None:
            return None
    if left.startswith(("(", "<", "'", '"', "#")) and " --" in left[:200]:  # more flags that are lost
        launch.complete = False
    # `-m vllm.entrypoints...` whose interpreter is lost, or a module named in a sentence, cannot be run.
    if "." in entry[0] and "python" not in name and len(launch.head) == 1:
        launch.complete = False
    return _Found(launch, first, last)


def _is_a_mention(launch: Launch, line: Line, lead: str) -> bool:
    """`Restart vllm serve with --enable-scale-out to enable them` launches nothing."""
    if launch.model in _JOINING_WORDS:
        return True
    has_model = launch.model or any(option.name in ("model", "config") for option in launch.options)
    return line.level is not None and lead.rstrip()[-1:].isalpha() and not has_model


def _rest(page: Page, index: int, start: int) -> tuple[str, int]:
    """The command from its entry on, as one line, and the index of its last line."""
    text, last = page.texts[index][start : start + _MAX_LENGTH], index
    for following in range(index + 1, min(index + _MAX_LINES, len(page.texts))):
        more = page.texts[following]
        if len(text) > _MAX_LENGTH:
            break
        continued = _CONTINUED.search(text, max(0, len(text) - 200))
        if more.lstrip().startswith("#") or (continued and not more.strip() and following == last + 1):
            continue
        open_json = text.count("'{") > text.count("}'")
        if not (_FLAG_LINE.match(more) or open_json or (continued and _may_continue(page, following, last))):
            break
        text, last = f"{text[: continued.start()] if continued else text} {more.strip()}", following
    # Backslashes stay behind where a paste has joined the lines.
    return text.rstrip("\\ ").replace(" \\ ", " "), last


def _may_continue(page: Page, index: int, last: int) -> bool:
    """Whether a line follows a backslash by design. People leave one on a command's last line."""
    text = page.texts[index].strip()
    return index == last + 1 and not page.lines[index].prefixed and not text.startswith("```") and bool(text)


def _wrappers(lead: str) -> list[str]:
    """The variables and wrappers that stand right before the program, without a prompt or a sentence."""
    for count, beginning in enumerate(_BEGINNING.finditer(lead)):
        if count > 30:
            break
        words, left = shell.split(lead[beginning.start() :])
        rest = next((words[at:] for at, word in enumerate(words) if not shell.ASSIGNMENT.fullmatch(word)), [])
        if not left and (not rest or _WRAPPER.match(" ".join(rest[:2]) + " ")):
            return words
    return []


def _facts(page: Page, found: _Found) -> Iterator[Fact]:
    launch, first, last = found

    def place(word: str) -> int:
        return next((index for index in range(first, last + 1) if word in page.texts[index]), first)

    if launch.complete:
        yield page.fact("command", launch.line(), first, GIVEN if launch.engine else GUESSED)
    for _, name, value in launch.variables():
        if not is_secret(name) and shell.is_known(value):
            yield page.fact(f"env.{name}", typed(value), place(f"{name}="), GIVEN)
    if launch.model and shell.is_known(launch.model):
        yield page.fact("model", typed(launch.model), place(launch.model), GIVEN)
    for option in reversed(launch.options):  # Of a repeated flag, the last holds.
        index = place(option.flag)
        for name, setting in option.settings():
            yield page.fact(name, setting, index, GIVEN)


def _stray_flags(page: Page) -> Iterator[Fact]:
    """Flags pasted on lines of their own, where the program is not one that we know."""
    for index in page.holding("--")[:_MAX_LINES]:
        text = page.texts[index]
        if _FLAG_LINE.match(text) and "  " not in text.strip():  # `--help` lines are in columns
            launch = read_launch(["trtllm-serve", *shell.split(text[:_MAX_LENGTH].rstrip("\\ "))[0]])
            for option in launch.options if launch else ():
                yield from (page.fact(name, value, index, GUESSED) for name, value in option.settings())
