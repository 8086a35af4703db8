"""Splits a shell line into words and joins them again. Nothing is expanded or run.

A plain `$NAME` that the shell would have expanded is kept in a word between two NULs, so that joining
can leave it live. Everything else, `$(...)` included, becomes quoted text.
"""

import re
import shlex

from crashlens.parsers.facts.patterns import deferred

_PIECE = deferred(
    r"""(?P<space>\s++)
    | (?P<plain>(?:[^\s'"\\$`;&|<>(){]++|<[\w .-]{1,40}+>)++)
    | '(?P<single>[^']*+)'
    | "(?P<double>(?:[^"\\]++|\\.)*+)"
    | \\(?P<escaped>.)
    | (?P<variable>\$[A-Za-z_]\w*+|\$\{[A-Za-z_]\w*+(?::\?)?\})
    | (?P<text>\$\(\(?[^()]{0,300}+\)\)?|\$\{[^{}]{0,300}+\}|\{"(?:[^{}]++|\{[^{}]*+\})*+\}|[${])""",
    re.VERBOSE,
)
_IN_DOUBLE = deferred(r"""\\([\\"$`])|\$([A-Za-z_]\w*+)|\$\{([A-Za-z_]\w*+(?::\?)?)\}""")
_CONTROL = deferred("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
ASSIGNMENT = deferred(r"([A-Za-z_]\w*)=(.*)", re.ASCII | re.DOTALL)
_FLAG = deferred(r"(--?[\w.-]+)=(.*)", re.ASCII | re.DOTALL)


def split(text: str) -> tuple[list[str], str]:
    """The words of the first simple command, and the text that is left after it."""
    text = clean(text)
    words: list[str] = []
    word: str | None = None
    at = 0
    while (piece := _PIECE.match(text, at)) and not (word is None and text[at] == "#"):
        kind = piece.lastgroup or ""
        part = piece[kind]
        at = piece.end()
        if kind == "space":
            if word is not None:
                words.append(word)
            word = None
            continue
        if kind == "double":
            part = _IN_DOUBLE.sub(lambda found: found[1] or reference(found[2] or found[3]), part)
        elif kind == "variable":
            part = reference(part.strip("${}"))
        word = (word or "") + part
    if word is not None and not (word.isdigit() and text[at : at + 1] == ">"):  # the 2 of `2>&1`
        words.append(word)
    return words, text[at:]


def clean(text: str) -> str:
    return _CONTROL.sub(" ", text)


def reference(variable: str) -> str:
    """The part of a word that stands for a variable's value."""
    return f"\0{variable}\0"


def is_known(word: str) -> bool:
    """False where the word's value depends on the shell that ran it."""
    return "\0" not in word and "$(" not in word and "${" not in word


def join(words: list[str]) -> str:
    return " ".join(map(_quote, words))


def _quote(word: str) -> str:
    # `NAME='a b'` must keep its name unquoted to stay an assignment.
    if named := ASSIGNMENT.fullmatch(word) or _FLAG.fullmatch(word):
        return f"{named[1]}={_quote_value(named[2])}"
    return _quote_value(word)


def _quote_value(word: str) -> str:
    home = "~/" if word.startswith("~/") else ""
    parts = word[len(home) :].split("\0")
    quoted = (f'"${{{part}}}"' if odd % 2 else shlex.quote(part) for odd, part in enumerate(parts) if part)
    return home + "".join(quoted) or "''"
