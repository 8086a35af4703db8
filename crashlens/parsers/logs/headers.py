"""The logged sentence that introduces a traceback. It is often the only line that names the process."""

import re

from crashlens.model.documents import Line
from crashlens.model.events import Event, Kind
from crashlens.parsers.logs.frames import HEADING
from crashlens.parsers.logs.page import LONGEST_TEXT, Page

# The interpreter's and asyncio's own.
_PYTHON = re.compile(
    r"\s*(?:Exception (?:ignored|in thread|in callback)|Process [\w:.-]{1,80}:$|Task exception was never"
    r"|--- Logging error|Error in (?:atexit|sys\.excepthook))"
)
_ASYNCIO_DETAIL = ("future: <", "handle: <", "task: <")
_ALARM = re.compile(r"(?i:error|exception|fail|crash)|:$")


def introduce(page: Page, start: int, event: Event) -> None:
    """Give the exception read from `start` on its header, and whatever only the header's prefix tells."""
    first = page.lines[start]
    before, heading, _ = first.text.partition(HEADING)
    sentence = before.strip(" +|`╭─").removesuffix("Exception Group").strip(" +") if heading else ""
    index = start if sentence and not before.endswith("   ") else _header_line(page, start)
    _inherit(event, first)
    if index is None:
        return
    _inherit(event, page.lines[index])
    event.header = (sentence if index == start else page.lines[index].text.strip())[:LONGEST_TEXT]
    own = page.owners.get(index)
    if index == start:
        own = page.event(Kind.ERROR, start, sentence)
    elif own is None or own.kind not in (Kind.ERROR, Kind.MESSAGE):
        return
    # The sentence is part of the exception. It is an event as well only where it may say more.
    if event.data.get("cut") or page.wanted(own.text):
        own.data["introduces"] = True
        page.events[own] = None
    else:
        page.events.pop(own, None)


def _header_line(page: Page, start: int) -> int | None:
    first = page.lines[start]
    for index in (page.before(start) if first.prefixed else None, page.neighbour(start, -1)):
        for _ in range(2):
            if index is not None and page.lines[index].text.startswith(_ASYNCIO_DETAIL):
                index = page.before(index) if first.prefixed else page.neighbour(index, -1)
        if index is None or start - index > 200:
            continue
        owner = page.owners.get(index)
        if owner is not None and owner.kind not in (Kind.ERROR, Kind.MESSAGE):
            continue
        if owner is not None and len(owner.lines) > 1:  # a record of several lines
            index = next(
                (i for i in range(index, max(-1, index - 200), -1) if page.lines[i] is owner.lines[0]), index
            )
        if _introduces(page, index, start):
            return index
    return None


def _introduces(page: Page, index: int, start: int) -> bool:
    line, first = page.lines[index], page.lines[start]
    if line.nature != "output":
        return False
    if first.prefixed:
        if line.process != first.process:
            return False
        if first.level or first.stamp:
            close = line.time is None or first.time is None or abs(first.time - line.time) <= 1
            if line.level == first.level and close and (line.level or _ALARM.search(line.text)):
                return HEADING in first.text and _source(page, index) == _source(page, start)
            return False
        return _PYTHON.match(line.text) is not None
    if _PYTHON.match(line.text):
        return True
    if not line.prefixed or HEADING not in first.text:
        return False
    # These loggers prefix every line of a record, so a bare traceback is somebody else's.
    head = page.head(index)
    if "pid=" in head or "[rank" in head and "]:" in head or re.search(r":\d+\] $", head):
        return False
    return line.level in ("error", "fatal") or (
        line.level in (None, "warning") and _ALARM.search(line.text) is not None
    )


def _source(page: Page, index: int) -> str:
    found = re.search(r"[\w.]{1,80}:\d{1,6}\] $", page.head(index))
    return found[0] if found else ""


def _inherit(event: Event, line: Line) -> None:
    printer = event.process
    for member in event.chain():
        if member.process == printer and member.process.rank is None and member.process.pid is None:
            member.process = line.process if line.prefixed else member.process
        if member.time is None:
            member.time, member.stamp = line.time, line.stamp
        member.level = member.level or line.level
