"""`vibesim play`."""

from pathlib import Path
from typing import Annotated

import typer

from vibesim.cli.ending import finish, resumable


def command(
    tasks: Annotated[str, typer.Argument(metavar="TASKS", help="A name, a file or a folder.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="RUN", help="The run's folder.")
    ] = Path("played"),
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="The developer's model, or a YAML file of its settings.",
        ),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of that model's server.")
    ] = None,
    study: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the developers, rounds and tester from a study."),
    ] = None,
    level: Annotated[
        int, typer.Option(min=1, max=6, metavar="N", help="See what a user of this level sees.")
    ] = 3,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Rounds for each task: 5, or the study's."),
    ] = None,
    ids: Annotated[
        list[str] | None,
        typer.Option("--id", metavar="ID", help="Play only this task. It can be repeated."),
    ] = None,
) -> None:
    """Take the user's seat yourself. Ctrl-C leaves, and the same command resumes."""
    from vibesim.api.play import play

    with resumable():
        result = play(
            tasks,
            out,
            model=model,
            base_url=base_url,
            study=study,
            level=level,
            rounds=rounds,
            ids=ids or (),
        )
    finish(result)
