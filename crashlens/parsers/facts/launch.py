"""A launch command taken apart: what starts the engine, and the engine's own options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from crashlens.engines import recognition
from crashlens.model.facts import Value
from crashlens.parsers.facts.names import canonical, is_secret, typed, without_secrets
from crashlens.parsers.facts.reprs import read_pairs, summary
from crashlens.support import shell
from crashlens.support.text import deferred

# An image that runs the server by itself takes the engine's arguments as a command does.
_ENTRIES = {
    own.engine: "|".join([*own.commands, *([rf"{own.image}(?::[\w.+-]++)?"] if own.image_command else [])])
    for own in recognition()
    if own.commands
}
IMAGES = tuple(own.image for own in recognition() if own.image_command)
# The word after which the engine's own arguments begin.
ENTRY = deferred(
    rf"(?:{'|'.join(_ENTRIES.values())}|\b(?P<other>[a-z]\w{{0,30}}+)\.launch_server|(?P<script>\btorchrun\b))"
    r"(?![^\s`*])"
)
CONTAINERS = ("docker", "podman", "nerdctl")
FLAG = deferred(r"--?[A-Za-z][\w.+-]*+(?:=|$)")
_PLACEHOLDER = deferred(r"\[[A-Za-z]+")  # the first word of `[path to the model]`
_SWITCHES = ("enable_", "disable_", "no_", "trust_", "enforce_", "skip_", "kt_enable_")
_TRUTHS = ("true", "false", "0", "1")
_LISTS = ("served_model_name", "lora_paths", "lora_modules", "lora_target_modules", "api_key", "middleware")


@dataclass(slots=True)
class Option:
    flag: str  # as written, without its value
    values: list[str] = field(default_factory=list)
    joined: bool = False  # `--flag=value`

    @property
    def negated(self) -> bool:
        return self.flag.startswith(("--no-", "--no_")) and not self.values

    @property
    def name(self) -> str:
        return canonical(self.flag[5:] if self.negated else self.flag)

    def words(self) -> list[str]:
        if self.joined:
            return [f"{self.flag}={self.values[0]}", *self.values[1:]]
        return [self.flag, *self.values]

    def settings(self) -> Iterator[tuple[str, Value]]:
        name, text = self.name, " ".join(self.values)
        if is_secret(name) or not shell.is_known(text):
            return
        if not self.values:
            yield name, not self.negated
        elif text.startswith("{") and (members := read_pairs(text, 1, under=name)):
            yield name, summary(members, f"{name}.")
            yield from ((member, value) for member, value, _ in members)
        else:
            if "." in name:  # `--speculative-config.method mtp` shows that there is such a config
                parent, _, member = name.partition(".")
                yield parent, f"{member}={typed(text)}"
            yield name, typed(text)


@dataclass(slots=True)
class Launch:
    engine: str | None
    head: list[str]  # variables, wrappers and the program, up to the engine's arguments
    model: str | None  # where it is given without a flag
    options: list[Option]
    complete: bool = True  # False where the writer left part of it out
    open_ended: bool = False  # the shell adds more: `"$@"`, `$EXTRA`

    def words(self) -> list[str]:
        start = [*self.head, *([] if self.model is None else [self.model])]
        return start + [word for option in self.options for word in option.words()]

    def line(self) -> str:
        return shell.join(self.words())

    @property
    def container(self) -> int | None:
        """Where a container's own options begin in `head`."""
        for at, word in enumerate(self.head[:-1]):
            if word in CONTAINERS and self.head[at + 1] in ("run", "exec"):
                return at + 2
        return None

    def variables(self) -> Iterator[tuple[int, str, str]]:
        """The variables that the command sets: position in `head`, name and value."""
        for at, word in enumerate(self.head):
            found = shell.ASSIGNMENT.fullmatch(word.removeprefix("--env="))
            if found and (found[1].isupper() or found[1].startswith("RAY_") or found[1].endswith("_proxy")):
                yield at, found[1], found[2]


def read_launch(words: list[str]) -> Launch | None:
    """A command among other text. Secrets are replaced by a variable of their name."""
    if launch := split_arguments(words, in_text=True):
        _drop_secrets(launch)
    return launch


def split_arguments(words: list[str], in_text: bool = False) -> Launch | None:
    """None where the words start no engine. Unless they stand `in_text`, every word is kept."""
    entry = _entry(words)
    if entry is None:
        return None
    engine, end = entry
    rest = words[end:]
    model = rest.pop(0) if rest and not FLAG.match(rest[0]) else None
    launch = Launch(engine, words[:end], model, [])
    for at, word in enumerate(rest):
        if FLAG.match(word):
            flag, equals, value = word.partition("=")
            launch.options.append(Option(flag, [value] if equals else [], bool(equals)))
        elif in_text and (word in ("...", "…") or _PLACEHOLDER.fullmatch(word)):
            launch.complete = False
        elif launch.options and _takes(launch.options[-1], word):
            launch.options[-1].values.append(word)
        elif launch.model is None and ("/" in word or not (in_text or launch.options[-1].values)):
            launch.model = word
        elif not in_text and launch.options:
            launch.options[-1].values.append(word)
        elif not in_text:  # a second word before any flag
            launch.head, launch.model = launch.words(), word
        elif word.endswith(("]", ">", "}")) or "]:" in word or rest[at + 1 : at + 2] == ["}}"]:
            launch.complete = False  # the rest of a placeholder such as `[YOUR IP]:5000`
        elif word.strip():  # a person's sentence goes on
            launch.open_ended = "$" in word or "\0" in word
            break
    return launch


def _entry(words: list[str]) -> tuple[str | None, int] | None:
    """The engine, and the number of words before its arguments."""
    text = " ".join(word.replace(" ", "_") for word in words)
    found = None
    for match in ENTRY.finditer(text):
        found = match
        # An image or torchrun may go on to name the program.
        if not (match["script"] or match[0].startswith(IMAGES)):
            break
    if found is None:
        return None
    end = text.count(" ", 0, found.end()) + 1
    if found["script"]:
        script = next((at for at in range(end, len(words)) if words[at].endswith(".py")), None)
        return None if script is None else (None, script + 1)
    engines = (engine for engine, entry in _ENTRIES.items() if re.compile(entry).match(text, found.start()))
    return found["other"] or next(engines), end


def _takes(option: Option, word: str) -> bool:
    if not word.isascii() and not option.values:
        return "/" in word or option.name in ("model", "served_model_name")
    if option.values:
        return word.isdigit() or option.name in _LISTS
    return not canonical(option.flag).startswith(_SWITCHES) or word.lower() in _TRUTHS


def _drop_secrets(launch: Launch) -> None:
    for at, name, value in list(launch.variables()):
        if is_secret(name) and value:
            launch.head[at] = launch.head[at].removesuffix(value) + _from_shell(name)
    launch.head = [_scrubbed(word) for word in launch.head]
    launch.model = launch.model and _scrubbed(launch.model)
    for option in launch.options:
        if option.values and is_secret(option.name):
            option.values = [_from_shell(option.name)]
        else:
            option.values = [_scrubbed(value) for value in option.values]


def _scrubbed(word: str) -> str:
    return "\0".join(part if odd % 2 else without_secrets(part) for odd, part in enumerate(word.split("\0")))


def _from_shell(name: str) -> str:
    # With `:?` the pasted command fails while the variable is unset, rather than serve without a key.
    return shell.reference(re.sub(r"\W", "_", name.upper(), flags=re.ASCII) + ":?")
