"""Runs one command with the recorders on, from its start to its exit."""

import errno
import math
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from crashlens.capture import remedies
from crashlens.capture.folder import Folder
from crashlens.capture.recorder.census import Census
from crashlens.capture.recorder.environment import own_environment, recorder_variables
from crashlens.capture.recorder.log import Log
from crashlens.capture.recorder.program import find_script
from crashlens.capture.recorder.relay import open_relays
from crashlens.capture.recorder.signals import FORWARDED, Signals
from crashlens.capture.recorder.watch import Health, Watch
from crashlens.capture.snapshot import Options, capture_host, shortfalls, take_snapshot
from crashlens.redact import Redactor

# Wait only for this thread's children: the command, and the orphans that process 1 inherits. The tools
# that other threads run keep their statuses.
_WNOTHREAD = 0x20000000
_TICK_SECONDS = 0.25
_HOST_SECONDS = 5.0
_STOP_SECONDS = 120.0  # A command that outlives a signal for this long was not stopped by it.
_FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT)


@dataclass(slots=True, frozen=True)
class Plan:
    command: list[str]
    into: str
    log_limit: int
    health: Health | None = None
    stall: float | None = None
    gpu: bool = False


class Session:
    """`tell` shows the user a line of ours. `on_capture` is called, in a thread, once a stall is saved."""

    def __init__(self, plan: Plan, tell: Callable[[str], None], on_capture: Callable[[], None]) -> None:
        self._plan, self._tell, self._on_capture = plan, tell, on_capture
        self._signals = Signals()
        self.folder = self._open_folder()
        self.log = Log(self.folder.path / "server.log" if self.folder else None, plan.log_limit)
        self._asked_to_stop = -math.inf
        self._stalled = self._warned = False
        self.stall: str | None = None
        self.ended = threading.Event()
        self._relays = open_relays(self.log)
        self._streams = set(self._relays.values())
        self._watch = Watch(plan.health, plan.stall, self._last_output)
        self._started = time.time()

    @property
    def alarming(self) -> bool:
        return any(relay.alarming for relay in self._streams)

    @property
    def stopped(self) -> bool:
        """Whether a signal from outside has just asked the command to end."""
        return time.monotonic() - self._asked_to_stop < _STOP_SECONDS

    def is_failure(self, status: int) -> bool:
        """Whether the command ended badly, and neither on request nor because its reader had gone."""
        number = -status if status < 0 else status - 128  # as a shell reports its child's signal
        if number == signal.SIGPIPE and any(relay.abandoned for relay in self._streams):
            return False
        return status != 0 and (not self.stopped or number in _FAULTS)

    def start(self) -> None:
        """Raises OSError if the command cannot be started."""
        program, *arguments = self._plan.command
        try:
            self._process = self._spawn(self._plan.command)
        except OSError as error:
            if error.errno != errno.ENOEXEC or not (script := find_script(program)):
                raise
            self._process = self._spawn(["/bin/sh", script, *arguments])
        self._signals.watch_group()
        with suppress(Exception):
            command = shlex.join(Redactor().arguments(self._plan.command))
            self.log.note(f"started process {self._process.pid}: {command}")
        self.log.start()
        for relay in self._streams:
            relay.start()
        self._observer = threading.Thread(target=self._guarded, args=(self._observe,), daemon=True)
        self._observer.start()

    def _spawn(self, command: list[str]) -> "subprocess.Popen[bytes]":
        environment = own_environment()
        added = recorder_variables(environment, self.folder.host_path if self.folder else None)
        return subprocess.Popen(
            command,
            stdout=self._relays[1].inlet if 1 in self._relays else None,
            stderr=self._relays[2].inlet if 2 in self._relays else None,
            env=environment | added,
            close_fds=False,  # MPI and socket activation hand descriptors down.
            preexec_fn=self._signals.child_setup(),  # No thread has been started yet.
        )

    def wait(self) -> int:
        """The command's return code, once its output has been passed on."""
        while (status := self._reap()) is None:
            numbers = self._signals.wait(None)
            self._notice(numbers)
            self._signals.forward([number for number in numbers if number in FORWARDED], self._process.pid)
        self._process.returncode = status
        self.ended.set()
        self._notice(self._signals.wait(0))  # Ctrl-C can end the command before we have seen it ourselves.
        self._signals.close()
        for relay in self._streams:
            relay.finish()
        self._attend(lambda seconds: all(relay.wait(seconds) for relay in self._streams))
        self._record_exit(status)
        return status

    def conclude(self, work: Callable[[threading.Event], None]) -> None:
        """Run `work` after the exit. A stop signal sets the event that it is given, and ends the wait."""
        cancel = threading.Event()

        def after_the_observer() -> None:
            self._observer.join()  # A debugger may still be letting go of a process that lives on.
            self.log.flush()
            self._warn_of_log()
            work(cancel)

        thread = threading.Thread(target=self._guarded, args=(after_the_observer,), daemon=True)
        thread.start()

        def done(seconds: float) -> bool:
            thread.join(seconds)
            return not thread.is_alive()

        if not self._attend(done):
            cancel.set()
            thread.join(1)

    def _attend(self, done: Callable[[float], bool]) -> bool:
        """Wait until `done`, but give up on a stop signal."""
        while not done(0.05):
            if any(number in self._signals.stops for number in self._signals.wait(0)):
                return False
        return True

    def record_host(self, cancel: threading.Event) -> None:
        """The kernel log explains a silent death: the OOM killer, an Xid."""
        if self.folder:
            capture_host(self.folder, self._started, _HOST_SECONDS, cancel)

    def save(self) -> None:
        if self.folder:
            with suppress(OSError):
                self.folder.write_manifest()

    def discard(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder.path, ignore_errors=True)

    def _open_folder(self) -> Folder | None:
        try:
            return Folder(self._plan.into, "run")
        except OSError as error:
            cause = f"cannot record in {self._plan.into}: {error.strerror}"
        try:
            folder = Folder(tempfile.gettempdir(), "run")
        except OSError:
            self._tell(f"{cause}; keeping only the log's start and end, in memory")
            return None
        self._tell(f"{cause}; recording in {folder.path}")
        return folder

    def _notice(self, numbers: list[int]) -> None:
        for number in numbers:
            if number in self._signals.stops:
                self._asked_to_stop = time.monotonic()
                self.log.note(f"received {_signal_name(number)}, meant for process {self._process.pid}")
            elif number == signal.SIGCONT:
                self._watch.restart()
            elif number == signal.SIGWINCH:
                for relay in self._streams:
                    relay.resize()

    def _reap(self) -> int | None:
        status = None
        with suppress(ChildProcessError):
            while (found := os.waitpid(-1, os.WNOHANG | _WNOTHREAD))[0]:
                if found[0] == self._process.pid:
                    status = os.waitstatus_to_exitcode(found[1])
        return status

    def _record_exit(self, status: int) -> None:
        if self._stalled and status == 0 and not self.stopped and not self.alarming:
            self.log.note("resumed: the command finished its work")
        name = _signal_name(-status) if status < 0 else None
        how = f"was killed by signal {-status} ({name})" if name else f"exited with code {status}"
        self.log.note(f"process {self._process.pid} {how}")
        if self.folder:
            self.folder.run.update(exit_code=None if name else status, signal=name)

    def _last_output(self) -> float:
        return max((relay.last_output for relay in self._streams), default=0.0)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._tell(f"the recorder failed ({type(error).__name__}: {error}); the command is not affected")

    def _observe(self) -> None:
        folder, pid = self.folder, self._process.pid
        if folder is None:
            return
        folder.run.update(pid=pid, stall=None, exit_code=None, signal=None)
        if self._plan.health:
            self._plan.health.start(self.ended)
        if (self._plan.health or self._plan.stall) and remedies.ptrace_scope():
            self._tell(f"a stall's stacks will not be readable: {remedies.permit_ptrace(pid, [pid])}")
        census = Census(folder, pid)
        ready = False
        while True:
            # Errors are the last chance to see who was there.
            census.take_if_due(alarmed=self.alarming)
            self._warn_of_log()
            if not ready and self._plan.health and self._plan.health.answered:
                ready = True
                self.log.note("ready: the health check answered")
            if not self.stopped:
                self._look_for_stall(folder)
            if self.ended.wait(_TICK_SECONDS):
                return

    def _warn_of_log(self) -> None:
        if self.log.error and not self._warned:
            self._warned = True
            self._tell(f"the log cannot be written ({self.log.error}); keeping the rest in memory")

    def _look_for_stall(self, folder: Folder) -> None:
        reason = self._watch.stall()
        if reason and not self._stalled:
            self._stalled = True
            self.log.note(f"stalled: {reason}")
            if self.stall is None:
                self._capture(folder, reason)
        elif self._stalled and self._watch.recovered():
            self._stalled = False
            self.log.note("resumed: the server works again")

    def _capture(self, folder: Folder, reason: str) -> None:
        self.stall = folder.run["stall"] = reason
        self._tell(f"{reason}; capturing the server into {folder.path}")
        with suppress(OSError):  # Each step has said what it could not save.
            take_snapshot([self._process.pid], folder, Options(gpu=self._plan.gpu), self.ended)
        for sentence in shortfalls(folder.steps):
            self._tell(sentence)
        if not self.ended.is_set():
            self._on_capture()


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"SIG{number}"
