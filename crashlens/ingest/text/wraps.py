"""Finds the lines that a terminal broke at its right edge."""

import re
from collections import Counter

from crashlens.ingest.text.prefixes import peel

_OWN_LINE = re.compile(
    r'\s*(?:File "|Traceback \(|```|frame #\d|Thread 0x|[\w.]{0,80}(?:Error|Exception): |$)| {4}|\[pip3\]|\[conda\]'
)
_RULED = ("|", "+", "│", "╮", "╯", "--", "==", "**", "##", "^^", "~~", "__", " \\")


def wrapped_lines(texts: list[str], tag: str | None) -> dict[int, str]:
    """The index of each line that continues on the next, with the text that was lost at the break."""
    lengths = list(map(len, texts))
    for width, count in Counter(n for n in lengths if 60 <= n <= 400).most_common(4):
        if count < 3:
            break
        full = [i for i, n in enumerate(lengths[:-1]) if n == width and not texts[i].endswith(_RULED)]
        if len(full) < 3:
            continue
        span = lengths[full[0] : full[-1] + 1]
        if sum(n > width for n in span) * 25 > len(span):
            continue
        broken = [i for i in full if _continues(texts[i + 1], tag)]
        if len({texts[i][-20:] for i in broken}) < 3 or len(broken) * 2 < len(full):
            continue
        breaks = dict.fromkeys(broken, "")
        for i in range(max(0, full[0] - 20), min(full[-1] + 20, len(texts) - 1)):
            # A space in the last column is trimmed by most terminals' copy.
            follows = texts[i + 1]
            if lengths[i] == width - 1 and follows[:1].strip() and _continues(follows, tag):
                breaks[i] = " "
        return breaks
    return {}


def _continues(text: str, tag: str | None) -> bool:
    return not _OWN_LINE.match(text) and not peel(text, tag).length
