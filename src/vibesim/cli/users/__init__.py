"""`vibesim users`: from real transcripts to simulated users."""

import typer

from vibesim.cli.users import distill, score

app = typer.Typer(
    help="Read real developers' transcripts, and learn simulated users from them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command("distill")(distill.command)
app.command("score")(score.command)
