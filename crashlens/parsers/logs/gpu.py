"""What devices and their libraries print: device-side asserts, HIP faults, NCCL, UCX and Ascend errors."""

import re

from crashlens.model.events import Frame, Kind
from crashlens.parsers.logs.errors import add_with_detail
from crashlens.parsers.logs.page import Page

_WHERE = re.compile(r"block: \[\d+, ?\d+, ?\d+\], thread: \[\d+, ?\d+, ?\d+\],? ")
_PLACE = r"(\S{0,500}):(\d{1,9}): (.{0,2000}?): $"
_HIP = re.compile(
    r"Memory access fault by GPU|HW Exception by GPU|aborting with error ?: HSA_STATUS_ERROR"
    r"|Device-side assertion `.{0,1000}' failed"
)
_LIBRARY = re.compile(
    r"NCCL WARN |UCX +ERROR |\|CCL_ERROR\||non-zero status: -?\d|NPU function error|^\s*E[A-Z0-9]\d{4}: "
    r"|^:0:\S+ *:\d+ ?: "
)


def read(page: Page, index: int) -> bool:
    text = page.lines[index].text
    if "block: [" in text and (where := _WHERE.search(text)) and "Assertion" in text:
        _read_assert(page, index, where)
    elif ("GPU" in text or "HSA_" in text or "Device-side" in text) and _HIP.search(text):
        page.add(page.event(Kind.GPU_FAULT, index), [index])
    elif _LIBRARY.search(text, 0, 400):
        add_with_detail(page, Kind.ERROR, index)
    else:
        return False
    return True


def _read_assert(page: Page, index: int, where: re.Match[str]) -> None:
    """Every thread that fails an assert prints it. They are one event."""
    line = page.lines[index]
    event = page.event(Kind.GPU_FAULT, index, type="assert")
    if place := re.match(_PLACE, line.text[: where.start()].strip() + " "):
        event.kernel = _kernel(place[3])
        event.frames = (Frame(place[3][:500], place[1], int(place[2]), native=True, source=line),)
    condition = line.text[where.end() :]
    strays = 0
    page.add(event, [index])
    for later in page.following(index):
        other = page.lines[later]
        if other.text.endswith(condition):
            event.count += other.repeats
        elif (
            "], thread: [" not in other.text
            or other.text.count("block: [") == other.text.count("Assertion") == 1
        ):
            strays += 1
            if strays > 3:
                break
            continue
        strays = 0  # A copy, or the debris of two that were written at once.
        page.used.add(later)


def _kernel(function: str) -> str | None:
    """The name in a function's signature. A lambda's and Triton's say nothing."""
    name = re.sub(r"\(anonymous namespace\)::|<unnamed>::", "", function).partition("(")[0].partition("<")[0]
    name = name.strip().rpartition(" ")[2]
    return None if name in ("", "unknown", "lambda") or name.endswith("operator") else name
