"""Finds what a server was working on: users' prompts, its answers, and the locals in py-spy's dumps."""

import re
from collections.abc import Iterator

from crashlens.redact.rules import Rule, Rules, Span

_TEXT_KEYS = (
    r"(?:[a-z]{1,12}_)?(?:prompts?|text|content)|[Pp]rompt|Generated text|query|inputs?|input_value|outputs?"
    r"|messages|documents|image_data|audio_data|system"
)
_ID_KEYS = r"(?:[a-z_]{1,24}_)?(?:token|input|output|fill)_ids|prompt|input"
_LABELS = r"(?:Prompt|PROMPT|Generated text|User (?:prompt|input|message)|Request body)"  # no quotes follow
_IS = r"""\\?["']?(?:: ?|=| = )"""
# To the closing quote, or the line's end where it was cut. SGLang shortens a long one to 'start' ... 'end'.
_SINGLE = r"(?:[^'\\\n]|\\.|' \.\.\. ')*+"
_DOUBLE = r'(?:[^"\\\n]|\\.|" \.\.\. ")*+'
_STRINGS = rf"""(?:'{_SINGLE}'?|"{_DOUBLE}"?)(?:, ?(?:'{_SINGLE}'?|"{_DOUBLE}"?))*+"""
_NESTED = r'(?:[^"\\\n]|\\\\\\"|\\[^"])*+'  # JSON inside a JSON string

_RULES = Rules(
    Rule(
        "prompt",
        ("prompt", "text", "content", "query", "input", "output", "messages", "documents", "_data", "system"),
        rf"""(?<![\w-])(?:{_TEXT_KEYS}){_IS}(?:'({_SINGLE})|"({_DOUBLE})|\\"({_NESTED})|\[({_STRINGS}))""",
    ),
    Rule(
        "prompt",
        ("_ids", "prompt", "input"),
        rf"(?<![\w-])(?:{_ID_KEYS}){_IS}[\[(]{{1,2}}+(\d(?:[\d, .]|\], ?\[)*+)",
    ),
    Rule(
        "prompt",
        ("prompt: ", "generated text: ", "user input: ", "user message: ", "request body: "),
        rf"""(?:^|(?<=[\])] ))[ \t]{{0,16}}{_LABELS}: (?!['"]|None\b)(.++)""",
    ),
    Rule("local", ('"repr"',), rf'"repr": ?"({_DOUBLE})'),
    # A line of `py-spy dump --locals` that is quoted without its heading.
    Rule("local", (" " * 12,), r"""(?:^|(?<=\S) ) {12}[A-Za-z_]\w{0,80}+: (["'(\[{<].*+)"""),
)


def _locals(text: str) -> Iterator[Span]:
    """The `name: value` lines that stand deeper than an `Arguments:` or `Locals:` heading."""
    variable = re.compile(r" *+[A-Za-z_.][\w.]*+: (.++)")
    column = None
    start = 0
    for line in text.split("\n"):
        bare = line.rstrip()
        if bare.endswith((" Arguments:", " Locals:")):
            column = bare.rindex(" ") + 1
        elif column is not None:
            if bare[column : column + 1] == " " and (match := variable.match(bare, column)):
                yield Span(start + match.start(1), start + match.end(1), "local")
            else:
                column = None
        start += len(line) + 1


def find(text: str, lowered: str) -> Iterator[Span]:
    yield from _RULES.spans(text, lowered)
    if "Locals:" in text or "Arguments:" in text:
        yield from _locals(text)
