"""`crashlens signatures`: read, test and extend the catalog."""

import sys
from typing import Annotated

import typer

from crashlens.support.text import printable

_Folders = Annotated[
    list[str] | None,
    typer.Option(
        "--signatures", metavar="DIR", help="Add a folder of signatures. CRASHLENS_SIGNATURES does too."
    ),
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Read and extend the catalog.")
    group.command("list")(_list)
    group.command("show")(_show)
    group.command("test")(_test)
    group.command("new")(_new)
    app.add_typer(group, name="signatures")


def _list(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Only those that mention every word.")
    ] = None,
    signatures: _Folders = None,
) -> None:
    """List the signatures."""
    from crashlens.catalog.loader import load_catalog
    from crashlens.cli.authoring.listing import list_lines

    _print(list_lines(load_catalog(signatures or ()), words or []))


def _show(id: Annotated[str, typer.Argument(metavar="ID")], signatures: _Folders = None) -> None:
    """Show one signature: what it matches, why it happens, and what helps."""
    from crashlens.catalog.loader import load_catalog
    from crashlens.cli.authoring.listing import show_lines

    _print(show_lines(load_catalog(signatures or ()), id))


def _test(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID|PATH]...", help="Only these signatures, files or folders."),
    ] = None,
    signatures: _Folders = None,
) -> None:
    """Check the signatures against the schema and their examples. Exits with 1 if any fails."""
    from crashlens.cli.authoring.checks import check

    result = check(targets or [], signatures or [])
    _print([*result.faults, result.summary()])
    if result.faults:
        raise typer.Exit(1)


def _new(
    paths: Annotated[list[str], typer.Argument(metavar="LOG...", help="The failure's files or folders.")],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the draft to a new file.")
    ] = None,
    signatures: _Folders = None,
) -> None:
    """Draft a signature from a failure. The draft is redacted, and passes `test`."""
    import os

    from crashlens.cli.authoring.draft import draft
    from crashlens.cli.output import check_output, open_output
    from crashlens.model.errors import InputError

    check_output(output, paths)
    if output and os.path.isfile(output) and os.path.getsize(output) and not output.startswith("/dev/"):
        raise InputError(f"{output}: it exists, and is left as it is; choose another name")
    text = draft(paths, signatures or [])
    with open_output(output, utf8=True) as stream:
        stream.write(text)
    if output and output != "-":
        print("Wrote the draft. Fill it in, then run `crashlens signatures test` on it.", file=sys.stderr)


def _print(lines: list[str]) -> None:
    from crashlens.cli.output import open_output

    with open_output(None) as stream:
        for line in lines:  # A private signature's text may come from anyone's log.
            print(printable(line), file=stream)
