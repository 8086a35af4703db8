"""Finds the triggers in bytes: with Hyperscan, or with Aho-Corasick where that cannot run."""

import json
import re
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from crashlens.model.documents import Triggers

_EVENT = 0  # the pattern id of every event trigger; signs of life count from 1
# glog, c10 and torch give a line's level as one letter before its date, which no literal can select.
_LEVEL_LETTER = rb"[EF]\d{3,8} \d\d:\d\d:\d\d"
_Report = Callable[..., bool]  # takes an id, a start and an end; True stops the scan


class Scan(NamedTuple):
    ends: list[int]  # where each event trigger ends
    life: set[int]  # which signs of life occur, as indexes into `Scanner.life`
    complete: bool  # False where it stopped at the limit


class Scanner:
    def __init__(self, triggers: Triggers) -> None:
        self.life = sorted({spelling for literal in triggers.life for spelling in _spellings(literal)})
        events = sorted({spelling for literal in triggers.events for spelling in _spellings(literal)})
        patterns = [(_EVENT, literal) for literal in events] + list(enumerate(self.life, 1))
        try:
            self._run = _hyperscan(patterns)
        except ImportError:
            self._run = _aho_corasick(patterns)

    def scan(self, data: bytes, limit: int) -> Scan:
        """May be called from several threads, and lets the others run meanwhile."""
        ends: list[int] = []
        life: set[int] = set()

        def report(pattern: int, start: int, end: int, *_: object) -> bool:
            if pattern != _EVENT:
                life.add(pattern - 1)
                return False
            ends.append(end)
            return len(ends) >= limit

        self._run(data, report)
        return Scan(sorted(ends), life, len(ends) < limit)


@lru_cache(maxsize=2)
def scanner_for(triggers: Triggers) -> Scanner:
    return Scanner(triggers)


def _spellings(literal: str) -> set[bytes]:
    """Logs are scanned as they are stored: perhaps in GB18030, or escaped as JSON, perhaps twice."""
    texts = {literal}
    if not literal.isascii() or any(letter in literal for letter in '"\\<>&\t'):
        for _ in range(2):
            texts |= {json.dumps(text, ensure_ascii=plain)[1:-1] for text in texts for plain in (True, False)}
        texts |= {
            text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026") for text in texts
        }
    spellings = {text.encode(encoding, "ignore") for text in texts for encoding in ("utf-8", "gb18030")}
    return {spelling.lower() for spelling in spellings if spelling and b"\0" not in spelling}


def _hyperscan(patterns: list[tuple[int, bytes]]) -> Callable[[bytes, _Report], None]:
    import hyperscan

    once = hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_SINGLEMATCH
    database = hyperscan.Database()
    try:
        database.compile(
            [_LEVEL_LETTER, *(b"".join(b"\\x%02x" % byte for byte in literal) for _, literal in patterns)],
            ids=[_EVENT, *(pattern for pattern, _ in patterns)],
            flags=[
                0,
                *(hyperscan.HS_FLAG_CASELESS if pattern == _EVENT else once for pattern, _ in patterns),
            ],
        )
    except hyperscan.error as error:  # It is installed, but not for this processor.
        raise ImportError from error
    local = threading.local()

    def run(data: bytes, report: _Report) -> None:
        if not hasattr(local, "scratch"):
            local.scratch = hyperscan.Scratch(database)
        try:
            database.scan(data, report, scratch=local.scratch)
        except hyperscan.ScanTerminated:
            return

    return run


def _aho_corasick(patterns: list[tuple[int, bytes]]) -> Callable[[bytes, _Report], None]:
    import ahocorasick

    ids: dict[str, list[int]] = {}
    for pattern, literal in patterns:
        ids.setdefault(literal.decode("latin-1"), []).append(pattern)
    automaton: Any = ahocorasick.Automaton()
    for word, numbers in ids.items():
        automaton.add_word(word, numbers)
    automaton.make_automaton()

    def run(data: bytes, report: _Report) -> None:
        if any(report(_EVENT, 0, found.end()) for found in re.finditer(_LEVEL_LETTER, data)):
            return
        for last, numbers in automaton.iter(data.lower().decode("latin-1")) if ids else ():
            if any(report(pattern, 0, last + 1) for pattern in numbers):
                return

    return run
