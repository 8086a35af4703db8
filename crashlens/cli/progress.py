"""A progress bar for reading, shown only on a terminal and only once the work has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE = 0.7  # seconds


@contextmanager
def reading_progress() -> Iterator[Callable[[int, int | None], None] | None]:
    """Yields a function that takes the bytes read and their total, or None where nobody is watching."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    show: Callable[[int, int | None], None] | None = None
    with ExitStack() as stack:

        def advance(done: int, total: int | None) -> None:
            nonlocal show
            if show is None and time.monotonic() - started > _PATIENCE:
                show = _start_bar(stack)
            if show:
                show(done, total)

        yield advance


def _start_bar(stack: ExitStack) -> Callable[[int, int | None], None]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = ("Reading", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = stack.enter_context(bar).add_task("", total=None)
    return lambda done, total: bar.update(task, completed=done, total=total)
