"""`vibesim users`: from real transcripts to simulated users."""

import typer

from vibesim.cli.users import distill, label, score, turns

app = typer.Typer(
    help="Read real developers' transcripts, and learn simulated users from them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command("turns")(turns.command)
app.command("label")(label.command)
app.command("distill")(distill.command)
app.command("score")(score.command)
