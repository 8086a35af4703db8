"""Lines that report an error by their level or form: loggers, compilers, shells, pip, HTTP bodies."""

from itertools import islice

from crashlens.model.events import Kind
from crashlens.parsers.logs.frames import exception_type, starts_frame
from crashlens.parsers.logs.messages import HINT, starts_record
from crashlens.parsers.logs.native import read_trace
from crashlens.parsers.logs.page import Page, join_message
from crashlens.support.text import deferred

# The interpreter's, the loader's and the runtimes' own sentences, which no person would say in passing.
STOCK_PHRASE = deferred(
    r"No module named ['\"\w]|(?:' | object )has no attribute ['\"‘`]|got an unexpected keyword argument"
    r"|got multiple values for|\(\) (?:takes|missing) \d+ (?:required )?positional argument"
    r"|undefined symbol: "
    r"|cannot open shared object file|cannot import name '|undefined reference to [`']"
    r"|(?:CUDA|HIP|NCCL|[Cc]uda|CUBLAS|cuDNN)(?: runtime| driver)? (?:error|Error|failure)(?::| in| at| /"
    r"| \d| ')"
    r"|(?:CUDA|HIP) out of memory\. Tried"
)
_OPENS_AS_ERROR = deferred(
    r"[\s×]*(?:\[\w{1,40}\] (?=Error: ))?"
    r"(?:(?:ERROR|Error|error|FATAL|[Ff]atal(?: error)?|FAILED|Failed|CRITICAL)(?:\[\w+\])? ?: *\S"
    r"|(?:Value error|Assertion failed), \w|Assertion .{3,300} failed\.$|\[error\]\w"
    r"|(?<=× )[A-Z]|CMake Error|It looks like \w{1,40} failed"
    # `component: failed to ...`, as C, Go and Rust programs write without a level
    r"|(?:[a-z]{1,8} {2,8})?[a-z][\w.()]{1,60}: (?:failed to|error (?:loading|while)|unable to) "
    r"|(?:Error|Exception) (?:in|while|when|during|executing|occurred|response|code:|from|loading) "
    r"|(?:Failed|Unable) to |(?:Cannot|Could not|Couldn't|Can't) (?!collect$)[a-z]|FAILED \S+::"
    r"|curl: \(\d+\) |ninja: build stopped"
    # `alloc_buffer: cudaMalloc failed: out of memory`
    r"|[a-z]\w{1,40}_\w{1,60}: .{0,200}?\b(?:failed|error)(?::|$| with)"
    r"|exec \S{1,300}: (?:exec format error|no such file)|\S{1,300}python[\d.]*: (?:No module|can't open)"
    r"|[A-Z]\w{1,20}:? Error(?: #\d+| \[\w+\])?: \w|(?:cuda|hip)Error\w+(?::| -|$)|HSA_STATUS_ERROR"
    r"|(?:\w{1,20}::){1,3}\w{0,40}Error[: ]|\w{1,40}Error (?:in|at) \S{1,200}:\d"
    r"|docker: Error |(?:< )?HTTP/[\d.]{1,3} 5\d\d |Internal Server Error$"
    r"|g?make(?:\[\d+\])?: \*\*\* |E {3,}\S|\[(?:ERROR|Error|FATAL)\])"
)
# `file:1:2: error: x`, `prog: error: x`, `nvcc fatal   : x`, `sh: x: command not found`
_TOOL_ERROR = deferred(
    r"(?:^\s*(?!Standard|Relative|Mean|Max|Abs)[\w.+-]{1,40}|:|\))"
    r" (?:fatal error|internal compiler error|catastrophic error|error|fatal)"
    r"(?: [A-Z]{1,4}\d{3,5}| #\d+(?:-D)?)? {0,4}: "
    r"|(?:[Ff]ailed|[Ee]rror)[^:]{0,80}: [A-Z]\w{2,40}Error: \w"
    r"|: (?:command not found|No such file or directory|Permission denied|No space left on device"
    r"|Resource temporarily unavailable|Too many open files|Address already in use"
    r"|Cannot allocate memory|Connection refused)\.?$|: error while loading shared|' not found \(required by"
    r"|sh: \d+: \S+: not found$|: bad interpreter: "
)
_HTTP_BODY = deferred(
    r"""["']object["']: ?["']error["']|\{\s*["']error["']: ?(?:\{|["'][^"'])|Error code: [45]\d\d"""
    r"""|["']type["']: ?["']\w{1,40}Error["']|"(?:level|severity)": ?"(?i:error|fatal|critical)\b"""
)
# The level in a prefix that we do not know: `[TM][ERROR]`, `[error   ]`, `level=error`, `[E 2603 ...]`.
_UNPEELED_LEVEL = deferred(
    r"\[(?i:error|fatal|critical) *[]|]|\blevel=(?i:error|fatal)\b|\[[EF][]: ](?:$|[ \w])"
    r"|(?<![^\s\[|])(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC)(?:[]:|]| +[\w\[-])|^ ?(?:[\d:.]+ )?ERR "
    r"|^[EF] \S+:\d+\] |^Critical: "
)
_WARNING = deferred(r"\s*(?:\S{1,300}:\d+: \w{0,60}Warning: |(?:WARNING|[Ww]arning|WARN)\b)")
_CODE = deferred(
    r"\s*(?:raise |assert |except\b|print\(|logger\.|logging\.|return |#|//|>|\d+ +\||[\w.]+ = )"
)
_REPR = deferred(r"((?:\w{1,40}\.){0,8}[A-Z]\w{0,60}(?:Error|Exception))\(")
_ALARM = deferred(
    r"(?i)(?<![\w/.=\[-])(?:errors?|fatal|fail(?:ed|ure|s)?|exception|crashed|cannot|can't|could not|couldn't"
    r"|unable to|timed out|timeout (?:waiting|while)|did not become|unexpectedly"
    r"|out of memory|refused|denied|killed|aborted|corrupt(?:ed)?)(?![\w/=-]|\.\w)"
)
# `0 errors`, `Failed requests: 0`, `'error': None`
_NO_ALARM = deferred(
    r"(?i)\b(?:0|no|without) (?:errors?|fail)|could not collect"
    r"|(?:errors?|fail\w*)[\w ]{0,12}['\"]?: +(?:0|None|null|false)\b"
)
_MOST_LINES = 30


def read(page: Page, index: int) -> bool:
    line = page.lines[index]
    text = line.text
    if HINT.match(text) or not any(character.isalpha() for character in text[:200]):
        return True
    if line.level is None and _WARNING.match(text):
        _read_warning(page, index)
    elif line.level in ("error", "fatal"):
        if not _is_stray(page, index) or has_error_form(text):
            add_with_detail(page, Kind.ERROR, index)
    elif _CODE.match(text) or text.startswith("* connect to "):  # curl goes on to the next address.
        return True
    elif line.level is None and (has_error_form(text) or _has_unpeeled_level(text)):
        add_with_detail(page, Kind.ERROR, index)
    else:
        return False
    return True


def read_alarm(page: Page, index: int) -> None:
    """A line that no reader took, but whose words speak of a failure. Only its place can make it count."""
    line = page.lines[index]
    head = line.text[:300]
    if line.level in (None, "warning") and _ALARM.search(head) and not _NO_ALARM.search(head):
        event = page.owners.get(index)
        if event is None and index not in page.used and not head.startswith(("  ", "\t")):
            event = page.add(page.event(Kind.MESSAGE, index), [index])
        if event and event.kind is Kind.MESSAGE:
            event.alarming = True


def _is_stray(page: Page, index: int) -> bool:
    """Whether a line is the rest of a record whose start is not here, such as a frame's source."""
    if not page.tags_each_line(index):
        return False
    following = page.after(index)
    below = "" if following is None else page.lines[following].text
    text = page.lines[index].text
    return text.startswith(("  ", "NoneType: None")) or starts_frame(below) or below.lstrip().startswith("^")


def _has_unpeeled_level(text: str) -> bool:
    found = _UNPEELED_LEVEL.search(text, 0, 120)
    return found is not None and text.count(" ", 0, found.start()) < 4 and not text.startswith("  ")


def has_error_form(text: str) -> bool:
    head = text[:2000]
    return bool(
        _OPENS_AS_ERROR.match(head)
        or _REPR.match(head)
        or _TOOL_ERROR.search(head)
        or STOCK_PHRASE.search(head)
        or _HTTP_BODY.search(head)
    )


def _read_warning(page: Page, index: int) -> None:
    """Python prints the statement that warned under its warning."""
    text = page.lines[index].text
    if "Warning: " in text:
        rest = list(islice(page.following(index), 2 if text.endswith(":") else 1))
        if (
            rest
            and page.lines[rest[-1]].text.startswith(("  ", "warn"))
            and not starts_frame(page.lines[rest[-1]].text)
        ):
            page.used.update(rest)
    if page.wanted(text):
        page.add(page.event(Kind.MESSAGE, index, level="warning"), [index])


def add_with_detail(page: Page, kind: Kind, index: int) -> None:
    """Add a line as an event, with the rest of its record and any native backtrace."""
    event = page.event(kind, index)
    if kind is Kind.ERROR and (found := _REPR.match(event.text)):
        event.type = found[1]
    more = _detail(page, index)
    if more:
        event.message = join_message(line.text for line in page.pick([index, *more]))
    event.frames, traced = read_trace(page, (more or [index])[-1])
    page.add(event, [index, *more, *traced])


def _detail(page: Page, index: int) -> list[int]:
    line = page.lines[index]
    head = page.head(index)
    # A logger that repeats its prefix, source line and all, marks each line of a record.
    repeated = line.level == "error" and page.tags_each_line(index)
    indexes: list[int] = []
    previous = index
    current = (
        page.after(index) if repeated or not line.prefixed else page.bare_after(index) or page.after(index)
    )
    while current is not None and (repeated or len(indexes) < _MOST_LINES):
        other = page.lines[current]
        text = other.text
        if not HINT.match(text):
            same_record = page.head(current) == head if repeated else not other.stamp or not other.prefixed
            indented = text.startswith((" ", "\t")) and not line.text.startswith(" ")
            promised = not indexes and line.text.endswith(":")
            if not same_record or not (
                repeated or ((indented or promised) and not page.gap(previous, current))
            ):
                break
            if _stands_alone(page, text) or text[:20] == line.text[:20]:
                break
        indexes.append(current)
        previous, current = current, page.after(current)
    return indexes


def _stands_alone(page: Page, text: str) -> bool:
    return bool(
        starts_record(text)
        or starts_frame(text)
        or exception_type(text.lstrip())
        or has_error_form(text)
        or page.wanted(text)
    )
