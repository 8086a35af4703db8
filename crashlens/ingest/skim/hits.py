"""Finds each block's lines that hold a trigger, on all cores, and groups the repeats among them."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from crashlens.ingest.blocks import Block
from crashlens.ingest.skim.context import Span, Stretch, continues
from crashlens.ingest.skim.scanner import Scanner
from crashlens.ingest.skim.shapes import Key, Shapes
from crashlens.ingest.text.requests import content_start
from crashlens.ingest.wrappers import message_of

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_FLOOD = 1500  # triggers in a block, past which it is cheaper to key every line than to be told of each
_THREADS = 8  # One thread reads for them all, and cannot feed more.
_KNOWN_KEYS = 50_000

_Scan = Callable[[], list[int]]


class Hits:
    """The lines of one block that can matter."""

    def __init__(self, keys: list[Key], starts: Callable[[], list[int]], counts: dict[Key, int]) -> None:
        self.counts = counts  # in the order of first occurrence
        self._keys = keys
        self._find_starts = starts

    def first(self, key: Key, limit: int) -> Iterator[int]:
        """Where the first lines with this key start."""
        index = self._firsts[key]
        yield self._starts[index]
        for _ in range(min(limit, self.counts[key]) - 1):
            index = self._keys.index(key, index + 1)
            yield self._starts[index]

    def last(self, key: Key) -> int:
        return self._starts[self._lasts[key]]

    @cached_property
    def _starts(self) -> list[int]:
        return self._find_starts()

    @cached_property
    def _firsts(self) -> dict[Key, int]:
        return dict(zip(reversed(self._keys), reversed(range(len(self._keys))), strict=True))

    @cached_property
    def _lasts(self) -> dict[Key, int]:
        return dict(zip(self._keys, range(len(self._keys)), strict=True))


class _Meaning(NamedTuple):
    matters: bool
    triggers: int


class Finder:
    def __init__(self, scanner: Scanner) -> None:
        self.shapes = Shapes(self._is_prompt)
        self._scanner = scanner
        self._flood = False
        self._meanings: dict[Key, _Meaning] = {}

    def search(self, blocks: Iterable[Block]) -> Iterator[tuple[Stretch, Hits]]:
        """Each block with its hits. The result does not depend on the threads."""
        threads = min(_THREADS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 4)
        pool: ThreadPoolExecutor | None = None
        ahead: deque[tuple[Span, _Scan]] = deque()
        previous = None
        offset = 0
        try:
            for index, block in enumerate(blocks):
                if index == 2 and threads > 1:
                    from concurrent import futures

                    pool = futures.ThreadPoolExecutor(threads)
                scan = partial(self._scanner.triggers, block.data, _FLOOD)
                span = Span(*block, offset)
                ahead.append((span, pool.submit(scan).result if pool and not self._flood else scan))
                offset += len(block.data)
                if len(ahead) > 2 * threads:
                    yield (found := self._next(previous, ahead))
                    previous = found[0].span
            while ahead:
                yield (found := self._next(previous, ahead))
                previous = found[0].span
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def _next(self, previous: Span | None, ahead: deque[tuple[Span, _Scan]]) -> tuple[Stretch, Hits]:
        span, scan = ahead.popleft()
        stretch = Stretch(previous, span, ahead[0][0] if ahead else None)
        if not self._flood and len(ends := scan()) < _FLOOD:
            return stretch, self._sparse(span, ends)
        return stretch, self._dense(span)

    def _sparse(self, span: Span, ends: list[int]) -> Hits:
        keys, starts = [], []
        reached = 0
        for end in ends:
            if end > reached:
                start, line = span.line_at(end - 1)
                reached = start + len(line) + 1
                if not self._is_prompt(line, end - start) and (key := self.shapes.key(line)) is not None:
                    keys.append(key)
                    starts.append(start)
        return Hits(keys, lambda: starts, Counter(keys) if keys else {})

    def _dense(self, span: Span) -> Hits:
        lines = span.data.split(b"\n")[:-1]
        keys = self.shapes.keys_of(span.data, lines)
        counts = Counter(keys)
        counts.pop(None, None)
        if len(self._meanings) > _KNOWN_KEYS:
            self._meanings.clear()
        if not counts.keys() <= self._meanings.keys():
            for key, line in dict(zip(keys, lines, strict=True)).items():
                if key not in self._meanings:
                    triggers = len(self._scanner.triggers(line, _FLOOD))
                    # Among repeated stacks, a frame not seen before is news even without a trigger.
                    self._meanings[key] = _Meaning(bool(triggers) or continues(line), triggers)
        self._flood = sum(count * self._meanings[key].triggers for key, count in counts.items()) >= _FLOOD
        wanted = {key: count for key, count in counts.items() if self._meanings[key].matters}
        return Hits(keys, partial(_starts, lines), wanted)

    def _is_prompt(self, line: bytes, first_trigger: int | None = None) -> bool:
        """Whether every trigger in the line stands in the text of a client."""
        if b"\r" in line[:-1]:
            return False
        wrapped = b'{"' in line[:48]
        text = message_of(line.decode(errors="replace"))[:600] if wrapped else line[:600].decode("latin-1")
        start = content_start(text, None)
        if start is None:
            return False
        if wrapped or first_trigger is None:
            return not self._scanner.triggers(text[:start].encode(), 1)
        return first_trigger > start


def _starts(lines: list[bytes]) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines), initial=0))
