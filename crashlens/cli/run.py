"""`crashlens run`: start a server with the recorders on, and diagnose it when it dies or stalls."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from crashlens.cli.collect import tell
from crashlens.model.errors import InputError
from crashlens.support.text import printable

if TYPE_CHECKING:
    import threading

    from crashlens.capture.recorder.session import Plan
    from crashlens.model.report import Report

_CANNOT_EXECUTE, _NOT_FOUND = 126, 127
_KUBERNETES_LOG = "/dev/termination-log"
_VERDICT_BYTES = 4000  # Kubernetes keeps 4,096.
_ANALYSIS_SECONDS = 300.0


def register(app: typer.Typer) -> None:
    app.command(context_settings={"allow_interspersed_args": False})(run)


def run(
    command: Annotated[
        list[str], typer.Argument(metavar="COMMAND", help="The server's command line, after --.")
    ],
    into: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="Where to make the recording's folder.  [default: here, and removed if all went well]",
        ),
    ] = None,
    health: Annotated[
        str | None, typer.Option(metavar="URL", help="Capture once if this has answered and then stops.")
    ] = None,
    stall: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.1, help="Capture once if output stops for this long."),
    ] = None,
    gpu: Annotated[
        bool, typer.Option("--gpu", help="At a stall, also ask cuda-gdb for the running kernels.")
    ] = False,
    max_log: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The log's size; its start and its end are kept.")
    ] = 64,
    termination_log: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help=f"Where to leave the verdict.  [default: {_KUBERNETES_LOG}, if it exists]"
        ),
    ] = None,
) -> None:
    """Start a server with the recorders on, and diagnose it when it dies or stalls.

    Its output, signals and exit status pass through unchanged.
    """
    if sys.platform != "linux":
        raise InputError("run works only on Linux")

    from crashlens.capture.recorder.session import Plan
    from crashlens.capture.recorder.signals import exit_as
    from crashlens.capture.recorder.watch import Health

    if termination_log is None and os.path.isfile(_KUBERNETES_LOG):
        termination_log = _KUBERNETES_LOG
    plan = Plan(command, into or ".", max_log * 10**6, Health(health) if health else None, stall, gpu)
    exit_as(_Recording(plan, into is not None, termination_log).run())


class _Recording:
    def __init__(self, plan: "Plan", keep: bool, termination_log: str | None) -> None:
        from crashlens.capture.recorder.session import Session

        self._plan, self._keep, self._termination_log = plan, keep, termination_log
        self._session = Session(plan, tell, self._report_stall)

    def run(self) -> int:
        try:
            self._session.start()
        except OSError as error:
            from crashlens.capture.recorder.program import explain

            self._session.discard()
            program = self._plan.command[0]
            message = f"cannot start {program}: {explain(program, error)}"
            tell(message)
            self._leave_verdict(message)
            return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_EXECUTE
        status = self._session.wait()
        self._session.conclude(lambda cancel: self._report_exit(status, cancel))
        return status

    def _report_stall(self) -> None:
        # Now, not at the exit: a stuck server may never end, or end with us by SIGKILL.
        report = self._analyse(self._session.ended)
        if report and report.diagnosis:
            self._show(report)
        elif report:
            tell("the capture shows no hang; the server may only be idle or slow")

    def _report_exit(self, status: int, cancel: "threading.Event") -> None:
        session = self._session
        failed = session.is_failure(status)
        if failed:
            session.record_host(cancel)
        session.save()
        # A server can exit with 0 after its engine died, and is often stopped because it has failed.
        suspect = failed or session.alarming or (session.stall is not None and session.stopped)
        report = self._analyse(cancel) if suspect else None
        diagnosis = report and report.diagnosis
        fatal = report and diagnosis and report.outcome != "error" and diagnosis.category != "terminated"
        if report and (failed or fatal):
            self._show(report)
        if failed and not diagnosis:
            how = f"was killed by signal {-status}" if status < 0 else f"exited with code {status}"
            self._leave_verdict(f"The command {how}; no cause was found in its output.")
        elif session.stall and not suspect:
            self._leave_verdict("The command stalled for a time, then finished with code 0.")
        if not (failed or fatal or session.stall or self._keep or (suspect and report is None)):
            session.discard()
        elif session.folder and (failed or fatal):
            tell(f"the recording is in {session.folder.path}")

    def _analyse(self, cancel: "threading.Event") -> "Report | None":
        """In a process of its own, so that no fault or appetite of the analysis can reach the server."""
        from crashlens.capture.tools import run_tool

        unsaved = self._session.log.flush()
        folder = self._session.folder
        paths = [*([str(folder.path)] if folder else []), *(["-"] if unsaved else [])]
        command = [sys.executable, "-P", "-m", "crashlens", "analyze", "--format", "json", *paths]
        result = run_tool(command, _ANALYSIS_SECONDS, cancel=cancel, feed=unsaved)
        if result.status == "ok":
            from crashlens.model.report import Report

            return Report.model_validate_json(result.output)
        if result.status != "interrupted":
            cause = result.errors.strip().removeprefix("crashlens: ").partition("\n")[0] or result.status
            tell(f"the recording could not be analysed: {cause}")
        return None

    def _show(self, report: "Report") -> None:
        from crashlens.report.terminal import print_report

        if report.diagnosis:
            self._leave_verdict(report.diagnosis.summary)
        with suppress(OSError):
            print(file=sys.stderr)
            print_report(report, sys.stderr)
            sys.stderr.flush()

    def _leave_verdict(self, verdict: str) -> None:
        from crashlens.redact import Redactor

        if self._termination_log is None:
            return
        line = printable(" ".join(Redactor().secrets(verdict).split()))
        try:
            # In place: Kubernetes mounts this one file.
            with open(self._termination_log, "w", encoding="utf-8") as file:
                file.write(line.encode()[:_VERDICT_BYTES].decode(errors="ignore") + "\n")
        except OSError as error:
            tell(f"cannot write {self._termination_log}: {error.strerror}")
