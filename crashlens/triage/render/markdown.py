"""The summary as Markdown, for an issue or a job's summary page."""

from typing import IO

from crashlens.report.escape import (
    is_web_address,
    markdown_code,
    markdown_fence,
    markdown_table,
    markdown_text,
)
from crashlens.triage.render import blocks
from crashlens.triage.render.outline import outline
from crashlens.triage.summary import SCHEMA_VERSION, Summary

_GITHUB_LIMIT = 65_536


def write_markdown(summary: Summary, file: IO[str]) -> None:
    for most in (25, 15, 10, 5, 1):
        parts = [f"<!-- crashlens-triage v{SCHEMA_VERSION} -->", *map(_block, outline(summary, most))]
        text = "\n\n".join(parts) + "\n"
        if len(text) <= _GITHUB_LIMIT:
            break
    file.write(text)


def _block(block: blocks.Block) -> str:
    if isinstance(block, blocks.Heading):
        return f"{'#' * block.level} {block.text}"
    if isinstance(block, blocks.Paragraph):
        return _line(block.spans)
    if isinstance(block, blocks.Chart):
        shape = f"{block.labels[0]} `{blocks.sparkline(block.counts)}` {block.labels[-1]}"
        return f"{block.title}: {shape}, peak {max(block.counts):,}"
    if isinstance(block, blocks.Table):
        rows = [[_span(cell, in_table=True) for cell in row] for row in block.rows]
        return markdown_table(block.header, rows)
    if block.draft:  # In a fence, so that GitHub offers to copy it.
        draft = "\n".join(f"- {ask}" for ask in block.draft)
        return f"{_line(block.headline)}\n\n{markdown_fence(draft, 'markdown')}"
    return "\n".join([f"- {_line(block.headline)}", *(f"  - {_line(spans)}" for spans in block.lines)])


def _line(spans: list[blocks.Span]) -> str:
    return "".join(map(_span, spans))


def _span(span: blocks.Span, in_table: bool = False) -> str:
    if isinstance(span, str):  # Escaping drops the spaces that part it from its neighbours.
        return " " * span.startswith(" ") + markdown_text(span) + " " * span.endswith(" ")
    if isinstance(span, blocks.Code):
        return markdown_code(span.text, in_table=in_table)
    if isinstance(span, blocks.Strong):
        return f"**{markdown_text(span.text)}**"
    if isinstance(span, blocks.Link):
        name = markdown_text(span.text)
        return f"[{name}](<{span.url}>)" if span.url and is_web_address(span.url) else name
    return f"{span.value:,}" if isinstance(span, blocks.Bar) else f"`{blocks.sparkline(span.counts)}`"
