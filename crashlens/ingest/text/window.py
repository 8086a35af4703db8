"""Builds a window of repaired lines from a file's records."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from crashlens.ingest.text.joins import next_record, split_message
from crashlens.ingest.text.markup import Block, strip_markup
from crashlens.ingest.text.order import oldest_first
from crashlens.ingest.text.prefixes import NO_PREFIX, Prefix, Tags, peel
from crashlens.ingest.text.reports import report_lines
from crashlens.ingest.text.requests import content_start, extend_content
from crashlens.ingest.text.stamps import read_stamp
from crashlens.ingest.text.tags import find_tags
from crashlens.ingest.text.terminal import after_bars, plain, shorten
from crashlens.ingest.text.wraps import wrapped_lines
from crashlens.ingest.text.written import set_natures
from crashlens.model.documents import NOBODY, Line, Process, Record, Window

_LONGEST_RECORD = 1 << 18  # before it is split; a whole pasted log may be one line


def make_window(
    file: str, records: Iterable[Record], *, log: str = "", process: Process = NOBODY, written: bool = False
) -> Window:
    """`process` is the writer that the file's name tells of."""
    kept = list(records)
    texts = [plain(shorten(record.text, _LONGEST_RECORD)).rstrip("\r\n") for record in kept]
    whole = "\n".join(texts)
    if "crashlens" in whole or '"tool_version"' in whole:
        for index in report_lines(texts):
            texts[index] = ""
    blocks = strip_markup(texts) if written else []
    tags = find_tags(texts)
    breaks = wrapped_lines(texts, tags)

    lines: list[Line] = []
    line_blocks: list[Block | None] = []
    index = 0
    while index < len(texts):
        first = index
        while index in breaks and index - first < 200:
            index += 1
        index += 1
        count = len(lines)
        if index - first == 1:
            _add_record(lines, texts[first], kept[first], process, tags)
        else:
            pieces = [texts[i] + breaks.get(i, "") for i in range(first, index)]
            _add_record(lines, "".join(pieces), kept[first], process, tags)
            _renumber(lines[count:], pieces, kept[first:index])
        if written:
            line_blocks += [blocks[first]] * (len(lines) - count)
    if ") (" in whole:
        _share_tags(lines)
    extend_content(lines)
    if written:
        set_natures(lines, line_blocks)
    oldest_first(lines)
    return Window(file, lines, log or file, process, written)


def _add_record(lines: list[Line], text: str, record: Record, writer: Process, tags: Tags) -> None:
    if record.process is not NOBODY:
        writer = _merge(writer, record.process)
    if "\r" not in text:
        _add_segment(lines, text, record, writer, tags)
        return
    first, *rest = text.split("\r")
    outer = peel(first, tags)
    _add_segment(lines, first, record, writer, tags)
    if outer.process.task:  # A launcher tags the line once, whatever is drawn on it.
        writer = _merge(writer, Process(outer.process.host, task=outer.process.task))
    for segment in rest:
        if segment.strip():
            _add_segment(lines, segment, record, writer, tags)


def _add_segment(lines: list[Line], raw: str, record: Record, writer: Process, tags: Tags) -> None:
    """Add the one or more lines in a text that has no line break of any kind."""
    raw = raw.rstrip()
    # Looking for a seam costs the rest of the line each time, so their number is bounded.
    for remaining in range(3000, -1, -1):
        prefix = peel(raw, tags) if raw else NO_PREFIX
        text = raw[prefix.length :]
        rest = after_bars(text) if "it" in text or "%" in text else None
        if rest is None:
            content = content_start(text, prefix.level)
            seam = next_record(text) if remaining else 0
            if seam and content is not None and content < seam and not text.endswith("        ", 0, seam):
                seam = 0  # A prompt may quote a log.
            rest = text[seam:] if seam else ""
            text = text[:seam].rstrip() if seam else text
            user = content is not None and content < len(text)
            if text or not seam:
                lines.extend(_lines(raw[: prefix.length], text, prefix, record, writer, user))
        elif prefix.own:  # The bar goes, but it still shows that its process was alive.
            lines.extend(_lines(raw[: prefix.length], "", prefix, record, writer, False))
        if not rest:
            return
        if prefix.process.task:
            writer = _merge(writer, Process(prefix.process.host, task=prefix.process.task))
        raw = rest


def _lines(
    head: str, text: str, prefix: Prefix, record: Record, writer: Process, user: bool
) -> Iterator[Line]:
    process = prefix.process
    if writer is not NOBODY:
        process = _merge(writer, process)
    time, stamp = (read_stamp(record.stamp), record.stamp) if record.stamp else (prefix.time, prefix.stamp)
    pending = [(text, 0)]
    while pending:
        text, depth = pending.pop()
        if depth < 3 and not user and (parts := split_message(text)):
            pending += [(part, depth + 1) for part in reversed(parts)]
            continue
        text = shorten(text)
        yield Line(
            record.number,
            text,
            head + text,
            process,
            time,
            stamp,
            prefix.level,
            prefix.own,
            "user" if user else "output",
            record.repeats,
        )


def _share_tags(lines: list[Line]) -> None:
    """Two workers may each write their tag before either writes its message."""
    waiting: list[Process] = []
    for line in lines:
        if line.process.pid is None:
            if waiting and line.prefixed:
                line.process = waiting.pop()
        elif line.raw.count("pid=", 0, len(line.raw) - len(line.text)) > 1:
            waiting = list(peel(line.raw).others)


def _renumber(lines: list[Line], pieces: list[str], records: list[Record]) -> None:
    """Give each line of an unwrapped text the number of the piece in which its message starts."""
    joined = "".join(pieces)
    starts = [0]
    for piece in pieces[:-1]:
        starts.append(starts[-1] + len(piece))
    position = 0
    for line in lines:
        message = line.text.strip()
        found = joined.find(message[:60], position)
        if found >= 0:
            position = found + len(message)
            line.number = records[bisect_right(starts, found) - 1].number


@lru_cache(maxsize=4096)
def _merge(outer: Process, inner: Process) -> Process:
    """What the line says wins over what its file or container says."""
    if inner.pid is not None and outer.pid not in (None, inner.pid):
        outer = Process(host=outer.host, task=outer.task)
    return Process(
        inner.host if outer.host is None else outer.host if inner.label is None else inner.host or outer.host,
        outer.pid if inner.pid is None else inner.pid,
        outer.rank if inner.rank is None else inner.rank,
        inner.label or outer.label,
        inner.task or outer.task,
    )
