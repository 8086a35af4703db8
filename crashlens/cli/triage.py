"""`crashlens triage`: diagnose many cases and cluster them."""

from contextlib import closing
from enum import StrEnum
from typing import Annotated

import typer

from crashlens.support.cores import usable_cores

_MOST_WARNINGS = 10


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    MARKDOWN = "markdown"
    HTML = "html"


def register(app: typer.Typer) -> None:
    app.command()(triage)


def triage(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Folders (each entry is one case), exports of issues (JSON, JSON lines, CSV; - for standard"
            " input), or github:OWNER/REPO.",
        ),
    ],
    form: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help="jsonl and csv give a line for each case; the rest, a summary. Default: by the ending of"
            " --output, or else text.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the result there.")
    ] = None,
    signatures: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Add a folder of signatures. May be repeated.")
    ] = None,
    redact: Annotated[
        bool | None,
        typer.Option(
            "--redact/--no-redact",
            help="Replace secrets, names, addresses and prompts. Default: on for Markdown, HTML and CSV.",
            show_default=False,
        ),
    ] = None,
    comments: Annotated[
        bool | None,
        typer.Option(
            "--comments/--no-comments",
            help="For github:, read each issue's comments, at a request an issue. Default: on with a token.",
            show_default=False,
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Cases at a time. Default: one for each core."),
    ] = None,
    timeout: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="SECONDS", help="Give up on a case after so long.")
    ] = 600,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster (needs the ray extra).")
    ] = None,
) -> None:
    """Diagnose many cases: count failures, find duplicates, and draft requests for what is missing."""
    from crashlens.cli.output import check_output, format_by_ending, open_output
    from crashlens.triage import fleet, pool
    from crashlens.triage.output import Collector, require_readable
    from crashlens.triage.progress import Bar
    from crashlens.triage.sources import Sources
    from crashlens.triage.work import Settings

    form = form or format_by_ending(output, Format) or Format.TEXT
    if redact is None:
        redact = form in (Format.MARKDOWN, Format.HTML, Format.CSV)
    settings = Settings(tuple(signatures or ()), redact, form is Format.JSONL, timeout)
    check_output(output, [*names, *settings.signatures])
    bar = Bar()
    sources = Sources(names, bar.tell, comments=comments, output=output)
    if ray is None:
        results = pool.run_locally(sources, settings, jobs or usable_cores())
    else:
        results = fleet.run_on_ray(sources, settings, ray, jobs)

    with open_output(output, utf8=form is not Format.TEXT) as file:
        collector = Collector(form, file, redact=redact)
        with bar, closing(results):
            if not (form is Format.JSONL and file.isatty()):  # There the lines show the progress.
                bar.start(sources.count())
            for result in require_readable(results, names):
                collector.add(result)
                bar.advance()
                if result.error and collector.errors <= _MOST_WARNINGS:
                    bar.tell(result.error)
        collector.finish()
    if collector.errors > _MOST_WARNINGS:
        bar.tell(f"{collector.errors:,} cases could not be read in all")
