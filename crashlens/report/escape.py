"""Keeps the input's text as text: in a terminal, in Markdown and in a spreadsheet."""

import re
from collections.abc import Sequence

_ZERO_WIDTH_SPACE = "&#8203;"


def terminal_text(text: str) -> str:
    """One line, with escape sequences, bidi controls and other invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c in "\t\n\xa0\u3000" else ascii(c)[1:-1] for c in text)


def _no_markers(text: str) -> str:
    # A report's own markers must not stand inside it, even in a fence: they are searched for as plain text.
    return re.sub(r"<!--(?=\s{0,9}/?crashlens)", "<!- -", text)


def markdown_text(text: str) -> str:
    """One line that GitHub shows as it is: no markup, HTML, link, mention or reference to an issue."""
    return _escaped(text.strip())


def markdown_prose(text: str) -> str:
    """As `markdown_text`, but what stands in backticks is set as code."""
    parts = re.split(r"(?<!`)`([^`]+)`(?!`)", text.strip())
    return "".join(markdown_code(part) if i % 2 else _escaped(part) for i, part in enumerate(parts))


def _escaped(text: str) -> str:
    text = terminal_text(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # An underscore inside a word is no emphasis, and names are easier to read and search without backslashes.
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]", r"\\\g<0>", text)
    text = re.sub(r"^(\d{1,9})([.)])(?= |$)", r"\1\\\2", text)
    # GitHub finds these in the rendered text, where a backslash is gone, so they are broken up instead.
    return re.sub(r"@|#(?=\d)|\bGH-(?=\d)|:(?=//)|\bwww(?=\.)", rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def markdown_code(text: str, *, in_table: bool = False) -> str:
    """An inline code span that the text cannot close."""
    text = _no_markers(terminal_text(text)).strip()
    if not text:
        return ""
    if in_table and "|" in text:
        return markdown_text(text)  # Renderers disagree on backslashes before a bar in a cell's code.
    ticks = "`" * (_longest_ticks(text) + 1)
    if len(ticks) > 16:  # GitHub does not match very long runs.
        return markdown_text(text)
    pad = " " if "`" in (text[0], text[-1]) else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def markdown_fence(text: str, language: str = "text") -> str:
    """A fenced block that the text cannot close. It must start at the beginning of a line."""
    body = _no_markers("\n".join(terminal_text(line) for line in text.split("\n")))
    body = re.sub("`{17,}", "`" * 16 + "...", body)  # GitHub counts a fence's length only up to a limit.
    fence = "`" * max(3, _longest_ticks(body) + 1)
    return f"{fence}{language}\n{body}\n{fence}"


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells must be escaped already. Without rows there is no table."""
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) if rows else ""


def markdown_link(url: str) -> str:
    """A link where it is a plain web address, and text otherwise."""
    return f"<{url}>" if is_web_address(url) else markdown_text(url)


def is_web_address(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[\w.~:/?#%&=+,;()!*-]+", url, re.ASCII))


def csv_cell(value: object) -> str:
    """A cell, for `csv.writer`, that a spreadsheet will not take for a formula."""
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value)
    text = terminal_text(str(value))
    # Where the list separator is a semicolon, a spreadsheet starts a new cell there.
    return re.sub(r"""(^|;)(?=[ "]{0,64}[-=+@＝＋－＠])""", r"\1'", text.strip())


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
