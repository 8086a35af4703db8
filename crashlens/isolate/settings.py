"""Takes any server's command line apart: the settings in it, and which of them must stay."""

import os
import re
import shutil
from dataclasses import dataclass

from crashlens.isolate.guards import Reason, reason_to_keep
from crashlens.parsers.facts.launch import CONTAINERS, FLAG, Launch, Option, split_arguments
from crashlens.parsers.facts.names import typed

_SWITCH = re.compile(r"--(enable|disable|no|trust|enforce|skip)[-_]")
_INTERPRETER = re.compile(r"python[\d.]*|(ba|da|z)?sh|node|java")
_WRAPPER = re.compile(
    r"env|sudo|nice|ionice|chrt|nohup|setsid|stdbuf|time|timeout|taskset|numactl|prlimit|systemd-run|unshare"
    r"|bwrap|firejail|apptainer|singularity|srun|mpirun|mpiexec|torchrun|uvx?|poetry|pixi|conda|micromamba"
)
_CONTAINER_SWITCH = re.compile(r"-[dit]+|--(rm|init|privileged|read-only|interactive|tty|detach)|-.*=.*")
_SUBCOMMANDS = ("serve", "server", "run", "start", "launch")
_MODEL_LIKE = re.compile(
    r"(?i)(?!.*\.(jinja2?|jsonl?|ya?ml|toml|txt|log)$)[^{=@]*"
    r"(/|model|\db\b|\.(gguf|safetensors|bin|pt|onnx|py|sh)$|^[\w.]+:[a-z_]+$)[^{=@]*"
)
_OTHER_FILE = re.compile(r"(log|cache|out|te?mp|trace|dump|lora|draft).*(dir|path|file|model)$|template$")
_TAKES_FILE = re.compile(r"^-.$|(dir|path|file)$")
_COUNT = re.compile(r"max|min|len|size|tokens|num|ctx|timeout")
_NUMBER = re.compile(r"-?[\d.,]+[A-Za-z]{0,3}")


@dataclass(slots=True)
class Setting:
    """One option with its values, or one variable. A repeated option is one setting each time."""

    name: str  # as in a signature
    flag: str  # or the variable's name
    values: list[str]
    places: list[int]  # of its words in the command
    kept: Reason | None = None


def settings_of(argv: list[str], port: int) -> list[Setting]:
    launch = split_arguments(argv)
    start = len(launch.head) if launch else _own_arguments(argv)
    variables = [
        Setting(f"env.{name}", name, [value], [at - 1, at] if argv[at - 1] in ("-e", "--env", "-x") else [at])
        for at, name, value in Launch(None, argv[:start], None, []).variables()
    ]
    options, has_operand = _options(argv, start)
    for one in (*variables, *options):
        value = " ".join(one.values)
        one.kept = reason_to_keep(one.name, one.flag, value, launch.engine if launch else None)
        if re.fullmatch(rf"(\S*:)?{port}", value or one.flag[2:]) and not _COUNT.search(one.flag):
            one.kept = one.kept or Reason.ADDRESS
    if not has_operand and not any(one.kept is Reason.MODEL for one in options):
        _spare_model(options, len(argv) - 1, positional=launch is not None)
    return [*variables, *options]


def _own_arguments(argv: list[str]) -> int:
    """Where the server's arguments begin. Those of `taskset` or `docker run` are never dropped."""
    at = 0
    while at < len(argv):
        program, later = os.path.basename(argv[at]), range(at + 1, len(argv))
        interprets = _INTERPRETER.fullmatch(program)
        if program in CONTAINERS:
            found = (i for i in later[1:] if argv[i][:1] != "-" and _is_complete(argv[i - 1]))
        elif interprets or _WRAPPER.fullmatch(program):
            found = (i for i in later if _is_program(argv[i]) or (interprets and argv[i - 1] in ("-m", "-c")))
        elif argv[at + 1 :] and _INTERPRETER.fullmatch(os.path.basename(argv[at + 1])):
            found = (i for i in later)  # after a wrapper script or an image
        else:
            return at + 1
        at = next(found, len(argv))
    return at


def _is_complete(word: str) -> bool:
    """False for a flag of `docker run` that takes the next word."""
    return not word.startswith("-") or bool(_CONTAINER_SWITCH.fullmatch(word))


def _is_program(word: str) -> bool:
    script = word.endswith((".py", ".sh", ".js", ".jar")) or word.startswith("./")
    return "=" not in word and (script or bool(shutil.which(word)))


def _options(argv: list[str], start: int) -> tuple[list[Setting], bool]:
    """The server's options, and whether it has an operand other than a subcommand."""
    options: list[Setting] = []
    has_operand = False
    for at, word in enumerate(argv[start:], start):
        last = options[-1] if options and options[-1].places[-1] == at - 1 else None
        if FLAG.match(word):
            flag, equals, value = word.partition("=")
            values = [value] if equals else []
            options.append(Setting(Option(flag, values).name, flag, values, [at]))
        elif last and word != "--" and "=" not in argv[last.places[0]] and _is_value(last, word):
            last.values.append(word)
            last.places.append(at)
        else:
            has_operand |= word not in ("--", *_SUBCOMMANDS)
    return options, has_operand


def _is_value(option: Setting, word: str) -> bool:
    """A guess, since an unknown server's options are not known: the word may be an operand."""
    if option.values and _NUMBER.fullmatch(option.values[0]):
        return bool(_NUMBER.fullmatch(word))
    return not (option.values and word in _SUBCOMMANDS)


def _spare_model(options: list[Setting], end: int, positional: bool) -> None:
    """The model may be what reads like a value: `--verbose model.gguf`."""
    for one in options:
        if one.kept or not one.values or (_OTHER_FILE.search(one.flag) and not one.values[1:]):
            continue
        word, apart = one.values[-1], len(one.places) > 1
        switch = apart and _SWITCH.match(one.flag) and isinstance(typed(word), str)
        if switch or _MODEL_LIKE.fullmatch(word) or (word[:1].isalpha() and os.path.exists(word)):
            last = one.places[-1] == end and not _TAKES_FILE.search(one.flag)
            if apart and (switch or positional or last or one.values[1:]):
                del one.values[-1], one.places[-1]
                return
            one.kept = Reason.MODEL
