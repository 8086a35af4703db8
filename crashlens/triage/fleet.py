"""Runs cases on an existing Ray cluster. Nothing else imports Ray."""

import logging
import os
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any

from crashlens import __version__
from crashlens.model.errors import InputError
from crashlens.triage.case import Case
from crashlens.triage.work import ATTEMPTS, Result, Settings, batches, died, prepare, run_case

# Finished batches wait in the object store for a slow one before them; this bounds how many.
_MOST_AHEAD = 1000


def run_on_ray(
    cases: Iterable[Case], settings: Settings, address: str, jobs: int | None
) -> Generator[Result, None, None]:
    """Yield the results that `pool.run_locally` would, in the same order."""
    prepare(settings)  # A broken signature is told here once, not by every task.
    with redirect_stdout(sys.stderr):  # Ray prints its warnings, which would land among the results.
        yield from _run(_connect(address), cases, settings, address, jobs)


def _run(
    ray: Any, cases: Iterable[Case], settings: Settings, address: str, jobs: int | None
) -> Iterator[Result]:
    try:
        yield from _Fleet(ray, settings, jobs).results(cases)
    except ray.exceptions.RayTaskError as error:
        cause = str(error.cause).strip().partition("\n")[0]
        raise InputError(f"--ray {address}: a node cannot do the work: {cause}") from None
    except (ray.exceptions.RayError, ConnectionError) as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise InputError(f"--ray {address}: {cause} (is crashlens installed on every node?)") from None
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    if address in ("", "local"):  # Ray would start a cluster of its own.
        raise InputError(
            "--ray needs a running cluster's address, or `auto`; without it, triage uses every core"
        )
    try:
        import ray
    except ImportError:
        raise InputError(
            "--ray needs Ray: install crashlens with its `ray` extra, or `pip install ray`"
        ) from None
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ray.exceptions.RayError, OSError, RuntimeError, ValueError, ImportError) as error:
        raise InputError(f"--ray {address}: cannot connect: {' '.join(str(error).split())}") from None
    return ray


class _Fleet:
    def __init__(self, ray: Any, settings: Settings, jobs: int | None) -> None:
        self._ray = ray
        self._jobs = jobs
        # A node has neither this process's folder nor its environment.
        named = os.environ.get("CRASHLENS_SIGNATURES", "")
        self._context = (settings, os.getcwd(), named, __version__)
        self._task = ray.remote(num_cpus=1, max_retries=0)(_run_batch)

    def results(self, cases: Iterable[Case]) -> Iterator[Result]:
        waiting: deque[tuple[list[Case], Any]] = deque()
        running: list[Any] = []
        limit = 0
        for batch in batches(cases):
            if len(running) >= limit:  # More than the cluster has, so that an autoscaler sees demand.
                limit = self._jobs or 2 * int(self._ray.cluster_resources().get("CPU", 0)) + 2
            while len(running) >= limit:
                _, running = self._ray.wait(running, fetch_local=False)
            while waiting and (len(waiting) >= _MOST_AHEAD or waiting[0][1] not in running):
                yield from self._collect(*waiting.popleft())
            running.append(self._task.remote(batch, *self._context))
            waiting.append((batch, running[-1]))
        while waiting:
            yield from self._collect(*waiting.popleft())

    def _collect(self, batch: list[Case], task: Any) -> Iterator[Result]:
        """After a death the batch is run again a case at a time, which singles out a case that kills."""
        results = self._get(task)
        if results is None:
            results = [self._alone(case) for case in batch]
        yield from results

    def _alone(self, case: Case) -> Result:
        for _ in range(ATTEMPTS):
            if results := self._get(self._task.remote([case], *self._context)):
                return results[0]
        return died(case)

    def _get(self, task: Any) -> list[Result] | None:
        errors = self._ray.exceptions
        lost = (errors.NodeDiedError, errors.LocalRayletDiedError, errors.ObjectLostError)
        try:
            results: list[Result] = self._ray.get(task)
        except (errors.WorkerCrashedError, errors.OutOfMemoryError, *lost):
            return None
        return results


def _run_batch(batch: list[Case], settings: Settings, folder: str, named: str, version: str) -> list[Result]:
    import crashlens

    if crashlens.__version__ != version:
        raise InputError(f"it has crashlens {crashlens.__version__}, and this machine {version}")
    os.environ["CRASHLENS_SIGNATURES"] = named
    # Relative paths stay as they are, since reports cite them. On a node without the folder, each fails.
    os.chdir(folder if os.path.isdir(folder) else "/")
    return [run_case(case, settings) for case in batch]
