"""A launch command as it must be typed to do, on its own, what it did in its script."""

import re

from crashlens.model.facts import Fact
from crashlens.parsers.facts.launch import Launch, read_launch
from crashlens.parsers.facts.page import GIVEN, GUESSED, Page
from crashlens.support import shell
from crashlens.support.text import deferred

_ASSIGNS = deferred(r"\s*+(?:\S{0,80}[$#] |\++ )?(export +|declare -x +)?(?=[A-Za-z_]\w*+=)")
# What only the script's own shell could expand: `$(nproc)`, `${PORT:-8000}`, `"$@"`, `$1`, backticks.
_UNEXPANDED = deferred(r"\$[({@*\d#]|`")
# What `crashlens run` adds to record one run, in part with paths of that run.
_RECORDS = deferred(
    r"PYTHON(?:FAULTHANDLER|UNBUFFERED)|TORCH_(?:FR|NCCL_(?:DEBUG|DUMP|TRACE))_|CUDA_\w*COREDUMP"
)
# A script's own folder, interpreter, limits and indirect exports. What was typed at a prompt still holds.
_PREPARES = deferred(
    r"(?!\s*(?:\(\S+\) )?\S*[$#] )(?:[\s+(]*|.*(?:&&|;|; then|-l?c [\"']) *)"
    r"(?:cd|pushd|source|\.|\w+ activate|module load|ulimit|unset) +\S"
    r"|\s*(?:set +-\w*a|export +\w+(?: |$))"
)
_LINES_ABOVE = 300


def replay(page: Page, launch: Launch, first: int, last: int) -> Fact:
    """The command with its script's variables put in. Weight GUESSED: it cannot be made to stand alone."""
    values, exported = _variables(page, first)
    words = [_expanded(word, values) for word in launch.words()]
    inline = {name for _, name, _ in launch.variables()}
    words[:0] = [f"{name}={values[name]}" for name in exported if name not in inline]
    whole = read_launch(words) or launch
    source = " ".join(page.texts[first : last + 1])[:20_000]
    cut = page.lines[first].line_kind != "prose" and (
        any(source.count(quote) % 2 for quote in "'\"") or re.search(r"\w[ =]`", source)
    )
    # Unquoted, such a value was several words.
    split = any(" " in values.get(name, "") for name in re.findall(r" \$\{?(\w+)", source))
    prepared = any(
        _PREPARES.match(text[:400]) for text in page.texts[max(0, first - _LINES_ABOVE) : first + 1]
    )
    sound = launch.complete and not (
        launch.open_ended or cut or split or prepared or any(map(_UNEXPANDED.search, words))
    )
    return page.fact("replay", whole.line(), first, GIVEN if sound else GUESSED)


def _variables(page: Page, end: int) -> tuple[dict[str, str], list[str]]:
    """The values that the lines above give, and the names that they export."""
    values: dict[str, str] = {}
    exported: dict[str, None] = {}
    for text in page.texts[max(0, end - _LINES_ABOVE) : end]:
        statement = _ASSIGNS.match(text)
        if statement is None or text.rstrip().endswith("\\"):
            continue
        words, left = shell.split(re.sub(r"(?:;|&&) *export ", " ", text[statement.end() : 4000]))
        found = [shell.ASSIGNMENT.fullmatch(word) for word in words]
        for assignment in filter(None, found if statement[1] or all(found) else ()):
            name, value = assignment.groups()
            # An indented assignment is under an `if` or in a loop, so it may not have run.
            unsure = left.startswith(("`", "(")) or (text[0].isspace() and not page.texts[end][:1].isspace())
            values[name] = "$(unknown)" if unsure else _expanded(value, values)
            if statement[1] and not _RECORDS.match(name):
                exported[name] = None
    return values, list(exported)


def _expanded(word: str, values: dict[str, str]) -> str:
    parts = word.split("\0")
    return "".join(values.get(p, shell.reference(p)) if at % 2 else p for at, p in enumerate(parts))[:4000]
