"""The summary for a terminal."""

import shutil
import sys
import textwrap
from typing import IO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from crashlens.report.escape import terminal_text
from crashlens.triage.render import blocks
from crashlens.triage.render.outline import outline
from crashlens.triage.summary import Summary

_MOST = 10
_WIDTH_IN_A_FILE = 120
# On a narrow screen, columns give way in this order.
_DISPENSABLE = ("History", "GPUs", "Versions", "First seen", "Last seen")


def write_text(summary: Summary, file: IO[str]) -> None:
    width = shutil.get_terminal_size().columns if file.isatty() else _WIDTH_IN_A_FILE
    plain = not (getattr(file, "encoding", None) or "utf").lower().startswith("utf")
    console = Console(file=file, width=width, highlight=False, markup=False, emoji=False)
    with console.capture() as captured:  # Left to itself, rich takes a closed pipe for exit status 1.
        previous: blocks.Block | None = None
        for block in outline(summary, _MOST):
            continues = isinstance(block, blocks.Paragraph) and isinstance(previous, blocks.Paragraph)
            if previous and not continues and not isinstance(previous, blocks.Heading):
                console.print()
            for line in _lines(block, console, plain):
                line.rstrip()
                console.print(line, soft_wrap=True)
            previous = block
    file.write(captured.get())


def _lines(block: blocks.Block, console: Console, plain: bool) -> list[Text]:
    if isinstance(block, blocks.Heading):
        rule = [] if console.is_terminal else [Text("=-"[block.level - 1] * len(block.text))]
        return [Text(block.text, "bold underline"), *rule]
    if isinstance(block, blocks.Paragraph):
        return _wrap(block.spans, "", console)
    if isinstance(block, blocks.Table):
        return _table(block, console.width if console.is_terminal else sys.maxsize, plain)
    if isinstance(block, blocks.Chart):
        shape = " ".join(map(str, block.counts)) if plain else blocks.sparkline(block.counts)
        return [
            Text(f"{block.title}: {block.labels[0]} {shape} {block.labels[-1]}, peak {max(block.counts):,}")
        ]
    lines = _wrap(block.headline, "  ", console)
    for spans in block.lines:
        lines += _wrap(spans, "      ", console)
    for ask in block.draft:
        room = max(console.width, 30)
        wrapped = textwrap.wrap(
            ask, room, initial_indent="      - ", subsequent_indent=" " * 8, break_on_hyphens=False
        )
        lines += map(Text, wrapped)
    return lines


def _wrap(spans: list[blocks.Span], indent: str, console: Console) -> list[Text]:
    text = Text.assemble(*map(_span, spans))
    return [Text(indent) + line for line in text.wrap(console, max(console.width - len(indent), 20))]


def _table(table: blocks.Table, width: int, plain: bool) -> list[Text]:
    columns = {
        name: [Text(name, "bold"), *(_span(row[i]) for row in table.rows)]
        for i, name in enumerate(table.header)
    }
    widths = {name: max(cell_len(cell.plain) for cell in cells) for name, cells in columns.items()}
    for name in _DISPENSABLE:
        if sum(widths.values()) + 2 * len(widths) > width or (plain and name == "History"):
            widths.pop(name, None)
    for name, size in widths.items():
        for cell in columns[name]:
            cell.align("right" if name in ("Cases", "Open", "Reports") else "left", size)
    rows = zip(*(columns[name] for name in widths), strict=True)
    return [Text("  ").join([Text(), *row]) for row in rows]


def _span(span: blocks.Span) -> Text:
    if isinstance(span, str):
        return Text(terminal_text(span))
    if isinstance(span, blocks.Bar):
        return Text(f"{span.value:,}")
    if isinstance(span, blocks.History):
        return Text(blocks.sparkline(span.counts))
    if isinstance(span, blocks.Strong):
        return Text(terminal_text(span.text), "bold red" if span.alarming else "bold")
    return Text(terminal_text(span.text), "cyan" if isinstance(span, blocks.Code) else "bold")
