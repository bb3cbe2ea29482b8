"""`vibesim fork`."""

from pathlib import Path
from typing import Annotated

import typer

from vibesim.cli.ending import finish, resumable


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The run to go on from.")],
    study: Annotated[
        Path,
        typer.Argument(
            metavar="STUDY", help="What changes. Keys that it leaves out are the run's."
        ),
    ],
    number: Annotated[int, typer.Option("--round", metavar="N", help="The last shared round.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="RUN2", help="The fork's folder.")],
    arm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The arm to go on from, where several would fit."),
    ] = None,
) -> None:
    """Go on from a stored round with another policy, user or developer."""
    from vibesim.api.run import fork

    with resumable():
        result = fork(run, study, out, round=number, arm=arm)
    finish(result, beside=run)
