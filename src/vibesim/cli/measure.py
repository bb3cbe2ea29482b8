"""vibesim measure"""

from pathlib import Path
from typing import Annotated

import typer

from vibesim.cli.console import say
from vibesim.core.text import count


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Add similarity by embedding, from a local model.")
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A model that scores logic, style and drift, or a YAML file of its settings.",
        ),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of a server of your own.")
    ] = None,
) -> None:
    """Measure a stored run again. The same command resumes."""
    from vibesim.api.measure import measure

    done = measure(run, embeddings=embeddings, judge=judge, base_url=base_url)
    say(
        f"Measured {count(done.rounds, 'round')}"
        + (f" and judged {done.judged:,}." if judge else ".")
    )
    for spent in done.spending:
        price = "price unknown" if spent.cost is None else f"${spent.cost:,.4f}"
        say(f"{spent.model}: {count(spent.calls, 'call')}, {price}.")
    if done.stopped:
        say(f"The judge stopped: {done.stopped}. Raise its `budget` and run this again.")
    if done.failed:
        say(f"The judge failed on {count(done.failed, 'round')}. Run this again to retry.")
    if not done.complete:
        raise typer.Exit(1)
    say(f"Next: vibesim report {run}")
