"""`vibesim init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from vibesim.cli.console import say
from vibesim.core.errors import InputError

STUDIES = Path(__file__).parent / "studies"


def command(
    path: Annotated[Path, typer.Argument(metavar="[FILE]", help="Where to write it.")] = Path(
        "study.yaml"
    ),
) -> None:
    """Write a commented study file."""
    try:
        with path.open("xb") as file:
            file.write((STUDIES / "template.yaml").read_bytes())
    except FileExistsError:
        raise InputError(f"{path}: it exists already. Name another file.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name another file.") from error
    say(f"Wrote {path}. Edit it, then: vibesim run {shlex.quote(str(path))} -o runs/first")
