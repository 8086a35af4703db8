"""`crashlens analyze`: diagnose one incident."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from crashlens.model.errors import InputError

if TYPE_CHECKING:
    from crashlens.catalog.store import Catalog
    from crashlens.diagnose.examination import Examination
    from crashlens.model.report import Report

_FAILURE_FOUND = 1
_MOST_WARNINGS = 10


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def register(app: typer.Typer) -> None:
    app.command()(analyze)


def analyze(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files, folders, archives, - for standard input, or an issue's URL."
        ),
    ],
    form: Annotated[Format, typer.Option("--format", help="Markdown is a ready issue body.")] = Format.TEXT,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report there.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if a crash or a hang is found.")
    ] = False,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="Show every symptom and frame, and why the signature matched."),
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="DIR", help="A good run's files, to compare with.")
    ] = None,
    signatures: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Add a folder of signatures. May be repeated.")
    ] = None,
    redact: Annotated[
        bool | None,
        typer.Option(
            "--redact/--no-redact",
            help="Replace secrets, names, addresses and prompts. Default: on, except for text and JSON.",
            show_default=False,
        ),
    ] = None,
    bundle: Annotated[
        str | None,
        typer.Option(metavar="FILE.zip", help="Also write the report and log excerpts, to attach."),
    ] = None,
    post: Annotated[
        str | None,
        typer.Option(metavar="OWNER/REPO#N", help="Show a comment for that issue, ask, and post it."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="With --post: do not ask.")] = False,
) -> None:
    """Diagnose one incident from its logs and dumps."""
    from crashlens.catalog.loader import load_catalog
    from crashlens.cli.output import check_output

    for target in (output, bundle):
        check_output(target, [*paths, *filter(None, [baseline]), *(signatures or [])])
    examination = _examine(paths, load_catalog(signatures or []), baseline)
    report = examination.report
    if redact:
        from crashlens.report.redacted import redact_report

        report = redact_report(report)
    _write(report, form, output, verbose)
    if check and report.outcome in ("crash", "hang"):
        raise typer.Exit(_FAILURE_FOUND)


def _examine(paths: list[str], catalog: "Catalog", baseline: str | None) -> "Examination":
    from crashlens import pipeline
    from crashlens.cli.progress import reading_progress

    with reading_progress() as progress:
        return pipeline.examine(
            paths, catalog, baseline=None if baseline is None else [baseline], progress=progress
        )


def _write(report: "Report", form: Format, output: str | None, verbose: bool) -> None:
    from crashlens.cli.output import open_output

    with open_output(output, utf8=form is not Format.TEXT) as file:
        if form is Format.TEXT:
            from crashlens.report.terminal import print_report

            print_report(report, file, verbose)
        else:
            from crashlens.report.json import render_json

            file.write(render_json(report))
