"""A program's advice, the back ends that it says it chose, and stacks that a person abridged."""

from collections.abc import Iterable, Iterator

from crashlens.model.facts import Fact
from crashlens.parsers.facts.names import harmless
from crashlens.parsers.facts.page import GUESSED, Page
from crashlens.support.text import deferred

ADVISES = deferred(
    r"(?i)\b(?:please|try|consider|recommend\w*|you (?:can|may|might|should|must|need)|make sure|requires?"
    r"|(?:by|or) (?:setting|using|passing|adding)|must be (?:set|enabled|disabled)|to (?:fix|avoid))\b"
    r"|(?:^|(?<=[.:;,] ))(?:set|use|pass|add|disable|enable|install|upgrade|increase|decrease|reduce|lower"
    r"|specify|export|remove|unset|run|rerun|restart) "
)
_ADVICE_MARKS = (
    "lease ", "onsider ", "Try ", " try ", "Set ", " set ", "setting ", "Disable ", "Use ", "pip install",
    "requires ", "xperimental",
)  # fmt: skip
_CHOICE = deferred(r"(?i)\bus(?:e|ing) .{0,80}?(?:backend|kernels?)\b")
# `-> build_metadata`, `capture_end()`, `vllm/_custom_ops.py:845`
_PLACE = deferred(
    r"\s*(?:(?:->|→|at|in) )?(?:[\w.]+_\w+(?:\(\))?$|\"?[\w./-]+\.(?:py|cuh?)(?::|\", line )\d)"
)
_MOST_LINES = 400
_MOST_KEPT = 20
_EXCERPT = 200  # lines
_LONGEST = 500


def parse(page: Page) -> Iterator[Fact]:
    """The last advice is the nearest to a failure, and the first choices are those of the start."""
    advice, choices = {}, {}
    for index in _printed(page, page.holding(*_ADVICE_MARKS)[-_MOST_LINES:]):
        text = page.texts[index].strip()
        if "xperimental" in text or ADVISES.search(text):
            advice[text] = index
    for index in _printed(page, page.holding("Using ", "Use ")[:_MOST_LINES]):
        if choice := _CHOICE.search(page.texts[index]):
            choices[choice[0]] = index
    for text, index in list(advice.items())[-_MOST_KEPT:]:
        yield page.fact("hint", harmless(text), index, GUESSED)
    for text, index in list(choices.items())[:_MOST_KEPT]:
        yield page.fact("chosen", harmless(text), index, GUESSED)
    if page.lines and page.lines[-1].number < _EXCERPT:
        for index in _printed(page, range(len(page.lines))):
            if _PLACE.match(page.texts[index]):
                yield page.fact("place", harmless(page.texts[index].strip()), index, GUESSED)


def _printed(page: Page, indexes: Iterable[int]) -> Iterator[int]:
    return (at for at in indexes if page.lines[at].line_kind == "output" and len(page.texts[at]) <= _LONGEST)
