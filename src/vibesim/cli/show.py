from pathlib import Path
from typing import Annotated

import typer


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    chain: Annotated[
        str | None,
        typer.Argument(metavar="[CHAIN]", help="A chain's number, or a task's id for its chains."),
    ] = None,
) -> None:
    """List a run's chains, or read one."""
    from vibesim.api.show import show

    show(run, chain)
