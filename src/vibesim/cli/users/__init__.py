"""`vibesim users`: from real transcripts to simulated users."""

import typer

app = typer.Typer(
    help="Read real developers' transcripts, and learn simulated users from them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
