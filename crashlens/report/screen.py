"""Lays text out in a terminal: a column of labels, wrapped text, and citations at the right edge."""

import os
import re
from typing import IO

from crashlens.report.command import command_lines
from crashlens.report.escape import terminal_text

_INDENT = 12
_GLUE = "\0"  # stands for a space at which no line may break; cleaned text never holds one
_PIPED_WIDTH, _NARROWEST, _WIDEST = 80, 50, 110

Piece = tuple[str, str]  # text, and its style in rich's words


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text.replace(_GLUE, " "))


def _unbreakable(match: re.Match[str]) -> str:
    return match[0].replace(" ", _GLUE) if len(match[0]) <= 52 else match[0]


def _head(text: str, width: int) -> str:
    """The longest start of `text` that fits."""
    head = text[: max(width, 1)]
    while len(head) > 1 and cells(head) > width:
        head = head[:-1]
    return head


def wrap(text: str, width: int, hang: int = 0, most: int | None = None) -> list[str]:
    """Breaks at spaces, and inside a word only where it is longer than a line. Links are never broken."""
    lines: list[str] = []
    text = text.rstrip()
    while cells(text[: width + 1]) > width:
        if most is not None and len(lines) == most - 1:
            return [*lines, _head(text, width - 3).rstrip() + "..."]
        head = _head(text, width)
        end = text.rfind(" ", 0, len(head) + 1)
        word = text[end + 1 : end + 2048].partition(" ")[0]
        if word.startswith(("http://", "https://")):
            end = end if end > 0 else len(word)
        elif end <= 0 or cells(word) > width - (0 if lines else hang):
            seams = [
                at + len(mark) for mark in ("/", ",", "::") if (at := head.rfind(mark, end + 1)) > end + 1
            ]
            end = max(seams, default=len(head))
        lines.append(text[:end].rstrip())
        text = text[end:].lstrip()
        width -= hang if len(lines) == 1 else 0
    return [*lines, text] if text or not lines else lines


class Screen:
    """Collects lines, then writes them. All text is made harmless on its way in."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._lines: list[list[Piece]] = []
        self._label = ""
        self._encoding = getattr(file, "encoding", None) or "utf-8"
        self._terminal = file.isatty()
        self.width = _PIPED_WIDTH
        if self._terminal:
            self.width = min(max(_columns(file), _NARROWEST), _WIDEST)
        self.room = self.width - _INDENT

    def clean(self, text: str) -> str:
        text = terminal_text(text)
        if not text.isascii():  # Spelled out here, not by the stream, so that widths are right.
            text = text.encode(self._encoding, "backslashreplace").decode(self._encoding)
        return text

    def full(self, text: str, style: str = "") -> None:
        """Text across the whole width."""
        if text:
            self._lines += [[(line, style)] for line in wrap(self.clean(text), self.width)]

    def last(self, text: str) -> None:
        """The closing line. It is never wrapped, since a pasted report is recognised by it."""
        self._lines.append([(self.clean(text), "dim")])

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append([])

    def label(self, label: str) -> None:
        """Heads the next line. A label that gets no line is left out."""
        self._label = label

    def say(
        self,
        text: str,
        cite: str = "",
        *,
        style: str = "",
        lead: Piece = ("", ""),
        hang: int = 0,
        most: int | None = None,
        tight: bool = False,
    ) -> None:
        """Wrapped text. `lead` opens it in a style of its own. Past `most` lines it is cut, and if `tight`,
        short enough for the citation to share the last line."""
        if not (text or lead[0]):
            return
        opening = self.clean(lead[0])
        # A short command in backticks stays on one line, so that it can be copied.
        joined = re.sub(r"`[^`]*+`?", _unbreakable, self.clean(text))
        lines = [line.replace(_GLUE, " ") for line in wrap(opening + joined, self.room, hang, most)]
        free = self.room - hang - cells(self.clean(cite)) - 2
        if tight and len(lines) == most and 16 < free < cells(lines[-1]):
            lines[-1] = _head(lines[-1], free - 3).rstrip() + "..."
        split = len(opening) if lines[0].startswith(opening) else 0
        self._add([(lines[0][:split], lead[1]), (lines[0][split:], style)])
        for line in lines[1:]:
            self._add([(" " * hang + line, style)])
        self._cite(cite)

    def quote(self, text: str, cite: str = "", *, style: str = "", most: int | None = None) -> None:
        """The input's own words."""
        for line in wrap(self.clean(text).strip(), self.room - 2, most=most):
            self._add([("> ", "dim"), (line, style)])
        self._cite(cite)

    def link(self, url: str) -> None:
        url = self.clean(url)
        indent = max(min(_INDENT, self.width - cells(url)), 0)
        if self._label:
            self._add([(url, "dim")])
        else:
            self._lines.append([(" " * indent, ""), (url, "dim")])

    def command(self, command: str) -> None:
        for line in command_lines(command, self.room):
            self._add([(self.clean(line), "cyan")])

    def write(self) -> None:
        if self._terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
            from rich.console import Console
            from rich.text import Text

            text = Text("\n").join(Text.assemble(*line) for line in self._lines)
            Console(file=self._file, force_terminal=True).print(text, soft_wrap=True)
        else:
            self._file.write("".join("".join(text for text, _ in line) + "\n" for line in self._lines))

    def _add(self, pieces: list[Piece]) -> None:
        self._lines.append([(self._label.ljust(_INDENT), "bold" if self._label else ""), *pieces])
        self._label = ""

    def _cite(self, cite: str) -> None:
        if not cite:
            return
        cite = self.clean(cite)
        if cells(cite) > self.width:
            cite = "..." + _head(cite[::-1], self.width - 3)[::-1]
        free = self.width - sum(cells(text) for text, _ in self._lines[-1]) - cells(cite)
        if free < 2:
            self._lines.append([])
            free = self.width - cells(cite)
        self._lines[-1] += [(" " * free, ""), (cite, "dim")]


def _columns(file: IO[str]) -> int:
    if os.environ.get("COLUMNS", "").isdecimal():
        return int(os.environ["COLUMNS"])
    try:
        return os.get_terminal_size(file.fileno()).columns or _PIPED_WIDTH
    except (OSError, ValueError):
        return _PIPED_WIDTH
