"""nvidia-smi's table of processes, which ties pids to titles and so to ranks."""

import re
from collections.abc import Iterator

from crashlens.model.documents import Window
from crashlens.model.events import Event, Kind
from crashlens.parsers.dumps.places import event_at
from crashlens.parsers.dumps.titles import process_from_title

_ROW = re.compile(r"\| +(\d{1,3}) +(?:(?:N/A|\d+) +(?:N/A|\d+) +)?(\d{1,10}) +(?:C|C\+G|M\+C) +(\S+)")


def parse(window: Window, taken: set[int]) -> Iterator[Event]:
    for index, line in enumerate(window.lines):
        if "::" in line.text and (match := _ROW.match(line.text.lstrip())):
            taken.add(index)
            process = process_from_title(match[3], int(match[2]))._replace(host=line.process.host)
            yield event_at(Kind.IDENTITY, window.file, line, type="nvidia-smi", process=process)
