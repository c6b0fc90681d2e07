"""How a bulk run's command ends."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from tactful.runs import Outcome


def report(outcome: "Outcome", as_json: bool = False) -> None:
    """Print the outcome, and exit with status 1 if the run is incomplete."""
    typer.echo(outcome.summary(), err=as_json)
    if as_json:
        typer.echo(outcome.model_dump_json())
    if not outcome.complete:
        raise typer.Exit(1)
