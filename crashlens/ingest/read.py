"""From paths to documents: the entry points of reading."""

import gzip
import io
import json
import os
import re
import sys
import tarfile
from collections.abc import Callable, Iterable, Iterator

import zstandard

from crashlens.ingest.text import is_written, make_window, process_from_name
from crashlens.model.documents import Blob, Document, FileRead, Record, Skip, Triggers
from crashlens.model.errors import InputError

Progress = Callable[[int, int | None], None]

_CRI = re.compile(r"(\d{4}-\d\d-\d\dT\S+) (stdout|stderr) ([FP])(?: |$)")


def read_paths(
    paths: Iterable[str], triggers: Triggers, progress: Progress | None = None
) -> Iterator[Document]:
    for path in paths:
        if path == "-":
            yield from _read("stdin", sys.stdin.buffer.read())
        elif os.path.isdir(path):
            found = [os.path.join(top, name) for top, _, names in os.walk(path) for name in names]
            for file in sorted(found, key=_order):
                with open(file, "rb") as stream:
                    yield from _read(os.path.relpath(file, path), stream.read())
        elif os.path.exists(path):
            with open(path, "rb") as stream:
                yield from _read(os.path.basename(path), stream.read())
        else:
            raise InputError(f"{path}: no such file or folder")


def read_text(name: str, text: str, triggers: Triggers) -> Iterator[Document]:
    return _read(name, text.encode("utf-8", "replace"))


def _order(name: str) -> tuple[str, int]:
    match = re.fullmatch(r"(.*\.log)\.(\d+)(\.gz)?", name)
    return (match[1], -int(match[2])) if match else (name, 0)


def _read(name: str, data: bytes) -> Iterator[Document]:
    process = process_from_name(name)
    if data.startswith(b"\x1f\x8b"):
        yield from _read(name, gzip.decompress(data))
    elif data.startswith(b"\x28\xb5\x2f\xfd"):
        yield from _read(name, zstandard.ZstdDecompressor().stream_reader(data).read())
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            for member in archive:
                if content := archive.extractfile(member):
                    yield from _read(f"{name}!/{member.name}", content.read())
    elif data.startswith(b"\x7fELF"):
        yield Blob(name, "core", data[:4096], process, None, lambda: io.BytesIO(data))
        yield FileRead(name, None, "core", process)
    elif data.startswith(b"\x80"):
        yield Blob(name, "pickle", data, process)
        yield FileRead(name, None, "pickle", process)
    elif b"\0" in data[:512]:
        yield Skip(name, "binary file")
    else:
        text = data.decode("utf-8-sig", "replace")
        try:
            value = json.loads(text)
        except ValueError:
            value = None
        if isinstance(value, dict | list):
            yield Blob(name, "json", data, process)
            yield FileRead(name, None, "json", process)
            return
        if isinstance(value, str):
            text = value
            records = [Record(1, line.rstrip("\r")) for line in text.split("\n")]
        else:
            records = list(_records(text))
        written = is_written(name, text[:65536])
        yield make_window(name, records, log=_order(name)[0], process=process, written=written)
        yield FileRead(name, len(records), "text", process)


def _records(text: str) -> Iterator[Record]:
    partial = ""
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        line = line.rstrip("\r")
        if line.startswith('{"log":'):
            entry = json.loads(line)
            yield Record(number, entry["log"].rstrip("\r\n"), entry.get("time"))
        elif match := _CRI.match(line):
            partial += line[match.end() :]
            if match[3] == "F":
                yield Record(number, partial, match[1])
                partial = ""
        else:
            yield Record(number, line)
