"""Builds a window of repaired lines from a file's records."""

from bisect import bisect_right
from collections.abc import Iterable

from crashlens.model.documents import NOBODY, Line, Process, Record, Window
from crashlens.read.text.markup import Block, strip_markup
from crashlens.read.text.order import oldest_first
from crashlens.read.text.pasted import set_line_kinds
from crashlens.read.text.prefixes import peel
from crashlens.read.text.reports import report_lines
from crashlens.read.text.requests import extend_content
from crashlens.read.text.segments import Segmenter
from crashlens.read.text.tags import find_tags
from crashlens.read.text.terminal import plain, shorten
from crashlens.read.text.wraps import wrapped_lines

_LONGEST_RECORD = 1 << 18  # before it is split; a whole pasted log may be one line


def make_window(
    file: str, records: Iterable[Record], *, log: str = "", process: Process = NOBODY, pasted: bool = False
) -> Window:
    """`process` is the writer that the file's name tells of."""
    kept = list(records)
    texts = [plain(shorten(record.text, _LONGEST_RECORD)).rstrip("\r\n") for record in kept]
    whole = "\n".join(texts)
    if "File “" in whole:  # A forum or a word processor has curled a traceback's quotes.
        texts = [text.translate(str.maketrans("“”‘’", "\"\"''")) for text in texts]
    if "crashlens" in whole or '"tool_version"' in whole:
        for index in report_lines(texts):
            texts[index] = ""
    blocks = strip_markup(texts) if pasted else []
    tags = find_tags(texts)
    breaks = wrapped_lines(texts, tags)

    segmenter = Segmenter(process, tags, pasted)
    lines = segmenter.lines
    line_blocks: list[Block | None] = []
    index = 0
    while index < len(texts):
        first = index
        while index in breaks and index - first < 200:
            index += 1
        index += 1
        count = len(lines)
        if index - first == 1:
            segmenter.add(texts[first], kept[first])
        else:
            pieces = [texts[i] + breaks.get(i, "") for i in range(first, index)]
            segmenter.add("".join(pieces), kept[first])
            _renumber(lines[count:], pieces, kept[first:index])
        if pasted:
            line_blocks += [blocks[first]] * (len(lines) - count)
    cited = {record.number: record.cited for record in kept if record.cited}
    cited |= {new: cited.get(old, old) for new, old in oldest_first(lines, whole=not pasted).items()}
    if ") (" in whole:
        _share_tags(lines)
    extend_content(lines)
    if pasted:
        set_line_kinds(lines, line_blocks)
    return Window(file, lines, log or file, process, pasted, cited)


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
