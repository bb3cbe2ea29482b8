from pathlib import Path
from typing import Annotated

import typer

from vibesim.cli.console import say
from vibesim.core.text import count


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="jsonl, csv, parquet, messages, preferences or atif. "
            "By default, what the file's name says, or jsonl.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="FILE", help="A file. By default, standard output."),
    ] = None,
) -> None:
    """Write a run's rounds as a table, or its chains as training data."""
    from vibesim.api.export import export

    written = export(run, out, format=format)
    if out not in (None, "-"):
        say(f"Wrote {count(written, 'row')} to {out}.")
