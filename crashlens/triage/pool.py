"""Runs cases on this machine's cores, and survives the death of a worker."""

import gc
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from crashlens.triage.case import Case
from crashlens.triage.work import ATTEMPTS, Result, Settings, batches, died, prepare, run_case

# Results wait in memory for a slow case before them; this bounds how many.
_MOST_AHEAD = 2000

# A forked worker starts with the catalog loaded. Elsewhere forking is not safe.
_CONTEXT = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context()

_Numbered = tuple[int, Case]


def run_locally(cases: Iterable[Case], settings: Settings, jobs: int) -> Generator[Result, None, None]:
    """Yield a result for each case, in the order of the cases."""
    prepare(settings)
    gc.freeze()  # Collections in a worker would otherwise copy every page that it shares.
    pool = _Pool(cases, settings, jobs)
    try:
        yield from pool.results()
    finally:
        for worker in pool.workers:
            worker.stop()


class _Worker:
    def __init__(self, settings: Settings, others: list["_Worker"]) -> None:
        self.pipe, far_end = _CONTEXT.Pipe()
        self.owed: deque[_Numbered] = deque()
        inherited = [self.pipe, *(other.pipe for other in others)]
        self._process = _CONTEXT.Process(target=_serve, args=(far_end, inherited, settings))
        # Ctrl-C is held back until the child has chosen to ignore it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        far_end.close()

    def give(self, batch: list[_Numbered]) -> None:
        self.owed.extend(batch)
        with suppress(OSError):  # It is dead, which the next read shows.
            self.pipe.send([case for _, case in batch])

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class _Pool:
    def __init__(self, cases: Iterable[Case], settings: Settings, jobs: int) -> None:
        self.workers: list[_Worker] = []
        self._settings = settings
        self._jobs = jobs
        self._batches = batches(cases)
        self._again: deque[list[_Numbered]] = deque()
        self._deaths: dict[int, int] = {}
        self._done: dict[int, Result] = {}
        self._read = self._yielded = 0

    def results(self) -> Iterator[Result]:
        while True:
            self._hand_out()
            busy = [worker for worker in self.workers if worker.owed]
            if not busy:
                return
            ready = wait([worker.pipe for worker in busy])
            for worker in busy:
                if worker.pipe in ready:
                    self._collect(worker)
            while self._yielded in self._done:
                yield self._done.pop(self._yielded)
                self._yielded += 1

    def _hand_out(self) -> None:
        # Only an idle worker is written to, so neither side can block while the other does.
        idle = [worker for worker in self.workers if not worker.owed]
        while (idle or len(self.workers) < self._jobs) and (batch := self._next_batch()):
            if not idle:
                self.workers.append(_Worker(self._settings, self.workers))
                idle.append(self.workers[-1])
            idle.pop().give(batch)

    def _next_batch(self) -> list[_Numbered]:
        if self._again:
            return self._again.popleft()
        if self._read - self._yielded >= _MOST_AHEAD:
            return []
        batch = list(enumerate(next(self._batches, []), self._read))
        self._read += len(batch)
        return batch

    def _collect(self, worker: _Worker) -> None:
        try:
            result = worker.pipe.recv()
        except (EOFError, OSError):
            self._bury(worker)
        else:
            self._done[worker.owed.popleft()[0]] = result

    def _bury(self, worker: _Worker) -> None:
        """The case in hand may be innocent (the OOM killer, an operator), so it is tried again."""
        worker.stop()
        self.workers.remove(worker)
        number, case = worker.owed[0]
        self._deaths[number] = self._deaths.get(number, 0) + 1
        if self._deaths[number] >= ATTEMPTS:
            self._done[number] = died(case)
            worker.owed.popleft()
        if worker.owed:
            self._again.append(list(worker.owed))


def _serve(pipe: Connection, inherited: list[Connection], settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    for other in inherited:  # While a copy is open, the parent's death would go unnoticed.
        other.close()
    gc.set_threshold(50_000)  # A case makes many objects and few cycles.
    with suppress(EOFError, OSError):
        while True:
            for case in pipe.recv():
                pipe.send(run_case(case, settings))
