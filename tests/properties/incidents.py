"""Incidents held in memory, so that they can be changed, written out and analysed."""

import gzip
import io
import re
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import zstandard

import crashlens

ROOT = Path(__file__).resolve().parents[2]

_DUMP = re.compile(r"spy|gdb|dmesg|smi|lscpu|locals|progress|\.(?:sh|yaml|json|mi)$")
_COLOUR = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[()]B)")


class Row(NamedTuple):
    """One line of a file."""

    stored: str
    record: str  # what the program wrote, whole, where the line holds it escaped or in part


class File(NamedTuple):
    name: str
    kind: str  # log (a program's output), wrapped (the same, in a container), issue, dump or binary
    rows: tuple[Row, ...] = ()
    data: bytes | None = None  # set once it is encoded

    @property
    def lines(self):
        return [row.stored for row in self.rows]

    def with_lines(self, lines):
        return self._replace(rows=tuple(Row(line, line) for line in lines))

    def text(self):
        return "".join(f"{line}\n" for line in self.lines)

    def content(self):
        return self.text().encode() if self.data is None else self.data


class Verdict(NamedTuple):
    """What no change of form may alter."""

    outcome: str
    signature: str | None = None
    category: str | None = None
    rank: int | None = None
    kernel: str | None = None
    text: str | None = None
    fingerprint: str | None = None


def load(path):
    """A file or folder, out of its compression and archives, with a rotated log in one piece."""
    paths = sorted(found for found in path.rglob("*") if found.is_file()) if path.is_dir() else [path]
    contents = {}
    for found in paths:
        contents |= _unpack(str(found.relative_to(path)) if path.is_dir() else found.name, found.read_bytes())
    for name in sorted(contents):
        if older := re.fullmatch(r"(.*\.log)\.\d", name):
            contents[older[1]] = contents.pop(name) + contents.get(older[1], b"")
    # A core needs a debugger, which takes seconds; the debugger's output lies beside it.
    return tuple(_file(name, data) for name, data in contents.items() if not data.startswith(b"\x7fELF"))


def _unpack(name, data):
    if name.endswith(".gz"):
        return _unpack(name[:-3], gzip.decompress(data))
    if name.endswith(".zst"):
        return _unpack(name[:-4], zstandard.ZstdDecompressor().stream_reader(data).read())
    if name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            return {m.name.removeprefix("./"): archive.extractfile(m).read() for m in archive if m.isfile()}
    return {name: data}


def _file(name, data):
    if data.startswith(b"\x80"):
        return File(name, "binary", data=data)
    text = data.decode(errors="replace").removeprefix("\ufeff")
    if _DUMP.search(name) or "_dump_" in name:
        kind = "dump"
    elif name.endswith(".md"):
        kind = "issue"
    else:
        kind = "wrapped" if re.match(r'["{]|\S+Z std(?:out|err) [FP]', text) else "log"
    file = File(name, kind).with_lines(text.removesuffix("\n").split("\n"))
    # The records of a file that came wrapped are not known here.
    return file._replace(rows=tuple(Row(line, None) for line in file.lines)) if kind == "wrapped" else file


@cache
def shipped():
    """The incidents in the checkout, by name."""
    parents = (ROOT / "samples", ROOT / "tests/data/dumps", Path(__file__).parent / "data")
    return {path.name: load(path) for parent in parents for path in sorted(parent.iterdir()) if path.is_dir()}


def write(files, folder):
    for file in files:
        path = Path(folder, file.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content())


def analyze(files):
    with tempfile.TemporaryDirectory() as folder:
        write([file for file in files if "!/" not in file.name], folder)
        return crashlens.analyze(folder)


def verdict(report):
    if (found := report.diagnosis) is None:
        return Verdict(report.outcome)
    origin = found.origin
    text = origin.evidence[0].text if origin.evidence else None
    return Verdict(
        report.outcome, found.signature, found.category, origin.rank, origin.kernel, text, report.fingerprint
    )


def miscited(report, files):
    """The quotations that the record at their file and line does not hold."""
    rows = {file.name: file.rows for file in files}
    found = report.diagnosis
    places = [place for place in (found.origin, found.detected_at) if place] if found else []
    wrong = []
    for quote in [*(quote for place in places for quote in place.evidence), *report.symptoms]:
        if quote.file not in rows or rows[quote.file] and not _holds(rows[quote.file], quote):
            wrong.append(quote)
    return wrong


def _holds(rows, quote):
    if re.search(r"\.json(?:\.\w+)?$", quote.file):  # A dump's fields are put together, and may have no line.
        return quote.line is None or quote.text.partition(" (")[0] in rows[quote.line - 1].record
    if quote.line is None or not 0 < quote.line <= len(rows):
        return False
    if (record := rows[quote.line - 1].record) is None:
        return True
    # A long message is cut around its point, and the cut is marked.
    return all(_squeeze(piece) in _squeeze(record) for piece in quote.text.split("..."))


def _squeeze(text):
    return "".join(_COLOUR.sub("", text).split())
