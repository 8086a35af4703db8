"""The further lines of an error's message."""

import re

from crashlens.parsers.logs.frames import CHAINED, HEADING, exception_type, starts_frame, without_margin
from crashlens.parsers.logs.native import is_native_trace
from crashlens.parsers.logs.page import Page

# What libraries append to their errors. It continues a message even after a blank line.
HINT = re.compile(
    r"\s*(?:CUDA kernel errors might|HIP kernel errors might|For debugging consider|Compile with `TORCH_USE_"
    r"|Search for `(?:cuda|hip)Error|Device-side assertion|Last error:|nccl[A-Z]\w+(?:Error|Usage|Argument): "
    r"|Set TORCH(?:_LOGS|DYNAMO)|You can suppress this exception|For further information visit)"
)
_ANOTHER_RECORD = re.compile(
    r"\s*(?:Fatal Python error|terminate called|what\(\):|!!!!!!! |\*\*\* |Process [\w:-]{1,80}:$"
    r"|Exception (?:in|ignored) "
    r"|(?:Killed|Terminated|Aborted|Segmentation fault|Bus error|Illegal instruction)(?:$| +\(core)"
    r"|\S{1,300}: line \d+: |\S{1,300}:\d+: (?:\w*Warning: |.{0,300}block: \[)|(?:Current t|T)hread 0x"
    r"|Timeout \(\d"
    r"|(?:srun|slurmstepd|mpirun|make)\b|[=-]{20,}$|\+[-+]{8}|\"\"\"$|\[\d{4}-\d\d|Task exception was"
    r"|Memory access fault"
    r"|(?:\(\S{1,40}\) )?(?:\S{1,60}@\S{1,200} ?)?[$#] |\^C|-- Process \d+ terminated|\[end of output\]"
    r"|Extension modules:"
    r"|(?:ERROR|error|FAILED)[: ]|\S{1,80} exited with code )"
)
_MOST_LINES = 60


def starts_record(text: str) -> bool:
    return bool(
        _ANOTHER_RECORD.match(text) or HEADING in text or CHAINED.match(text) or is_native_trace(text)
    )


def continuation(page: Page, index: int, text: str) -> list[int]:
    """The lines that continue an exception's message, whose first line is `text`."""
    indexes: list[int] = []
    head = page.head(index)
    previous = index
    # A first line that ends in a colon promises more, perhaps after a blank line.
    open_ended = text.endswith(":")
    for current in page.following(index):
        line = page.lines[current]
        body = without_margin(line.text).strip()
        if not body or body == "E":  # a blank line behind a margin
            continue
        if not HINT.match(body):
            if len(indexes) >= _MOST_LINES or starts_record(body) or starts_frame(line.text):
                break
            if page.gap(previous, current) and not (open_ended and current - previous < 4):
                break
            if line.stamp and page.head(current) != head and not _same_source(page.head(current), head):
                break
            if exception_type(body) or ("ray::" in page.lines[previous].text and body[0] in "^~"):
                break
        indexes.append(current)
        previous, open_ended = current, body.endswith(":")
    return indexes


def _same_source(first: str, second: str) -> bool:
    """A transport stamps each line of a record afresh. A logger that only stamps starts a new record."""
    return ("." in first or "Z" in first) and re.sub(r"[\d.]+", "", first) == re.sub(r"[\d.]+", "", second)
