"""Finds other programs and runs them within a time limit."""

import glob
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Literal

Status = Literal["ok", "failed", "timed-out", "interrupted", "missing"]

_MAX_OUTPUT = 32 << 20
_POLL_SECONDS = 0.05

# No init file, script or library that the target names is loaded, nothing is fetched, and no source
# file is quoted. Arguments' values are left out, since they can hold secrets and prompts.
_DEBUGGER_SETTINGS = (
    "auto-load off",
    "libthread-db-search-path $sdir",
    "debuginfod enabled off",
    "source open off",
    "print frame-arguments none",
    "print entry-values no",
    "width 0",
)
# The first arguments of every gdb and cuda-gdb command line.
DEBUGGER_OPTIONS = ("-nx", "-q", *(word for each in _DEBUGGER_SETTINGS for word in ("-iex", f"set {each}")))


@dataclass(slots=True, frozen=True)
class Result:
    status: Status
    output: str = ""
    errors: str = ""  # standard error, unless it was merged into `output`


def find_tool(name: str) -> str | None:
    """A program on PATH, beside this interpreter (where pip puts py-spy), or in a CUDA toolkit."""
    folders = [*os.get_exec_path(), os.path.dirname(sys.executable)]
    if name.startswith(("cuda", "nvidia")):
        folders += [f"{os.environ[root]}/bin" for root in ("CUDA_HOME", "CUDA_PATH") if root in os.environ]
        for pattern in ("/usr/local/cuda/bin", "/usr/local/cuda-*/bin", "/opt/cuda*/bin"):
            folders += sorted(glob.glob(pattern), reverse=True)
        folders.append("/usr/local/nvidia/bin")
    # A relative entry could find a program among the files that are being analysed.
    return shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))


def run_tool(
    command: Sequence[str],
    limit: float,
    *,
    cancel: threading.Event | None = None,
    grace: float = 2.0,
    feed: bytes = b"",
    merge: bool = False,
    cwd: str | None = None,
) -> Result:
    """Run a program to its end. Past `limit` seconds it gets SIGTERM, and `grace` seconds later SIGKILL.

    It has a session of its own and writes to files, not pipes, so that neither Ctrl-C nor our own death
    cuts a debugger off while it holds a server.
    """
    if cancel is not None and cancel.is_set():
        return Result("interrupted")
    try:
        with _scratch() as source, _scratch() as output, _scratch() as errors:
            source.write(feed)
            source.seek(0)
            process = subprocess.Popen(
                command,
                stdin=source,
                stdout=output,
                stderr=output if merge else errors,
                cwd=cwd,
                env={**os.environ, "DEBUGINFOD_URLS": ""},
                start_new_session=True,
            )
            try:
                status = _wait(process, time.monotonic() + limit, cancel, (output, errors))
            finally:
                _stop(process, grace)
            return Result(status, _text(output), _text(errors))
    except OSError as error:
        return Result("failed", errors=f"{command[0]}: {error.strerror or error}")


def _scratch() -> IO[bytes]:
    """A nameless file, in memory where possible: the disk may be full or read-only."""
    with suppress(AttributeError, OSError):
        return os.fdopen(os.memfd_create("crashlens"), "w+b")
    return tempfile.TemporaryFile()


def _wait(
    process: "subprocess.Popen[bytes]",
    deadline: float,
    cancel: threading.Event | None,
    outputs: Sequence[IO[bytes]],
) -> Status:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return "ok" if process.wait(_POLL_SECONDS) == 0 else "failed"
        if cancel is not None and cancel.is_set():
            return "interrupted"
        if time.monotonic() > deadline:
            return "timed-out"
        if any(os.fstat(file.fileno()).st_size > _MAX_OUTPUT for file in outputs):
            return "failed"


def _stop(process: "subprocess.Popen[bytes]", grace: float) -> None:
    if process.poll() is not None:
        return
    process.terminate()
    process.send_signal(signal.SIGCONT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(grace)
        return
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    # nvidia-smi can sleep in a wedged driver, where not even SIGKILL ends it.
    with suppress(subprocess.TimeoutExpired):
        process.wait(2)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MAX_OUTPUT).decode(errors="replace")
