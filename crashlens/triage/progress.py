"""Triage's progress bar and warnings, on standard error."""

import sys
import time
from typing import TYPE_CHECKING, Self

from crashlens.report.escape import terminal_text

if TYPE_CHECKING:
    from rich.progress import Progress

_INTERVAL = 0.1  # seconds


class Bar:
    """Redrawn by the caller's own steps, since a refreshing thread would make forking workers unsafe."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._done = 0
        self._drawn = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self, total: int | None) -> None:
        if not (sys.stderr and sys.stderr.isatty()):
            return
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = ("Triaging", BarColumn(), MofNCompleteColumn(), "cases", TimeElapsedColumn())
        self._progress = Progress(
            *columns,
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._progress.add_task("", total=total)
        self._progress.start()

    def advance(self) -> None:
        self._done += 1
        if self._progress and (now := time.monotonic()) - self._drawn >= _INTERVAL:
            self._drawn = now
            task = self._progress.tasks[0]
            if task.total and self._done > task.total:  # An entry of the folder was an export.
                task.total = None
            self._progress.update(task.id, completed=self._done, refresh=True)

    def tell(self, message: str) -> None:
        line = f"crashlens: {terminal_text(message)}"
        if self._progress:
            self._progress.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
        else:
            print(line, file=sys.stderr)

    def stop(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
