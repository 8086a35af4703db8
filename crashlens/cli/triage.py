"""`crashlens triage`: diagnose many cases and cluster them."""

import os
from contextlib import closing
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(triage)


def triage(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...")],
    form: Annotated[str, typer.Option("--format")] = "jsonl",
    signatures: Annotated[list[str] | None, typer.Option(metavar="DIR")] = None,
    jobs: Annotated[int | None, typer.Option(min=1)] = None,
) -> None:
    """Diagnose many cases and cluster them."""
    from crashlens.triage.case import Case
    from crashlens.triage.pool import run_locally, usable_cores
    from crashlens.triage.work import Settings

    cases = (
        Case(name.split(".")[0], os.path.join(folder, name), os.path.join(folder, name))
        for folder in sources
        for name in sorted(os.listdir(folder))
    )
    with closing(run_locally(cases, Settings(tuple(signatures or ())), jobs or usable_cores())) as results:
        for result in results:
            print(result.line)
