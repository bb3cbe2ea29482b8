"""The `vibesim` command. Each command's file imports what is heavy only when it runs."""

import logging
import signal
import sys
from importlib import import_module

import typer

from vibesim.cli.console import WarningHandler, say
from vibesim.cli.streams import steady_streams
from vibesim.core.errors import Fault, InputError

# Each module has a function `command`, or a Typer `app` for a group of commands.
COMMANDS = (
    "demo",
    "init",
    "run",
    "report",
    "show",
    "export",
    "grade",
    "import_",
    "fork",
    "measure",
    "play",
    "tasks",
    "users",
)


def build() -> typer.Typer:
    app = typer.Typer(
        name="vibesim",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_main)
    for name in COMMANDS:
        module = import_module(f"vibesim.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name.rstrip("_"))(module.command)
    return app


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("vibesim"))
        raise typer.Exit


def _main(
    version: bool = typer.Option(
        False, "--version", callback=_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Measure what happens when a model works with a user for many rounds."""


def _with_ray_address(words: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, as in a bare `--ray`."""
    if "--ray" not in words:
        return words
    after = words.index("--ray") + 1
    if after < len(words) and (":" in words[after] or words[after] in ("auto", "local")):
        return words
    return [*words[:after], "local", *words[after:]]


def _run(words: list[str]) -> None:
    try:
        build()(words)
    except SystemExit as end:
        sys.stdout.flush()
        # Typer's own status for Ctrl-C.
        sys.exit(1 if end.code == 128 + signal.SIGINT else end.code)


def main() -> None:
    """Exit status: 0 done, 1 incomplete, 2 bad input."""
    steady_streams()
    log = logging.getLogger("vibesim")
    log.handlers = [WarningHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        _run(_with_ray_address(sys.argv[1:]))
    except InputError as error:
        say(str(error))
        sys.exit(2)
    except Fault as fault:
        say(str(fault))
        sys.exit(1)
    except BrokenPipeError:
        sys.exit(1)
