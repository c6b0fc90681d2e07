"""What `train thanos` and `train supporter` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from tactful.models.card import Card

Out = Annotated[Path, Option("--out", metavar="DIR", help="The adapter's folder. The same command resumes.")]
Base = Annotated[
    str | None, Option("--model", metavar="ID|FOLDER", help="The base model. [default: the preset's]")
]
Preset = Annotated[str, Option("--preset", help="laptop, or paper for the hyperparameters of Thanos.")]
Count = Annotated[int | None, Option("--count", min=1, help="Examples, drawn at random. [default: all]")]
Epochs = Annotated[int | None, Option("--epochs", min=1, help="Passes over the examples.")]
Rank = Annotated[int | None, Option("--rank", min=1, help="The adapter's rank.")]
LearningRate = Annotated[float | None, Option("--learning-rate", help="AdamW's highest rate.")]
BatchSize = Annotated[int | None, Option("--batch-size", min=1, help="Examples in a step, on each device.")]
MaxTokens = Annotated[
    int | None, Option("--max-tokens", min=64, help="The longest example. Old turns go first.")
]


def summary(card: "Card", out: Path) -> str:
    details = card.details
    return (
        f"Saved an adapter for {details['recipe']['model']} in {out}: {details['examples']:,} examples, "
        f"{details['steps']:,} steps, loss {details['first_loss']:.2f} to {details['last_loss']:.2f}."
    )
