"""A time limit that a worker puts on itself, so that it holds on any executor."""

import faulthandler
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_GRACE = 10  # seconds


class Overdue(BaseException):
    """Not an Exception, so that no parser's handler swallows it."""


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise Overdue in the main thread after `seconds`. Native code that never returns ends the process."""
    previous = signal.signal(signal.SIGALRM, _ring)
    faulthandler.dump_traceback_later(seconds + _GRACE, exit=True, file=_nowhere())
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()
        signal.signal(signal.SIGALRM, previous or signal.SIG_DFL)


def _ring(*_: object) -> None:
    raise Overdue


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
