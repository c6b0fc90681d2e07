import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tactful.cli import options

if TYPE_CHECKING:
    from tactful.models.card import Card

Corpora = Annotated[list[str], Argument(metavar="CORPUS...", help="Labelled corpora or tables.")]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The folder for the trained model.")]


def command(
    corpora: Corpora,
    out: Out,
    label: Annotated[
        str | None,
        Option(metavar="NAME", help="A column, or a label of a corpus's turns. [default: label, or skill]"),
    ] = None,
    text: Annotated[str | None, Option(metavar="COLUMN", help="A table's text column.")] = None,
    only: Annotated[
        str, Option(metavar="VALUE,...", help="Keep only the utterances with these labels.")
    ] = "",
    embeddings: Annotated[
        str | None,
        Option(
            metavar="ID|FOLDER|none",
            help="A sentence-transformers model; none learns from words alone. [default: all-MiniLM-L6-v2]",
        ),
    ] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Learn to tell any label of an utterance from its text."""
    from tactful.models.embeddings import DEFAULT_EMBEDDINGS
    from tactful.training.classifier import train_classifier

    kept = [name for name in only.split(",") if name.strip()]
    embedder = None if (embeddings or "").lower() == "none" else embeddings or DEFAULT_EMBEDDINGS
    report(train_classifier(corpora, out, label, text, kept, embedder, seed or 0).card, out, as_json)


def report(card: "Card", out: Path, as_json: bool) -> None:
    """Print the cross-validated scores on a classifier's or planner's card."""
    from tactful.eval.labels import Scores, label_table
    from tactful.eval.tables import Table, print_tables

    scores, majority = Scores(**card.details["held_out"]), card.details["majority_accuracy"]
    if as_json:
        print(json.dumps({"out": str(out), **scores.model_dump(), "majority_accuracy": majority}))
        return
    summary = Table(
        "Held out, by five-fold cross-validation",
        ["Utterances", "Accuracy", "Majority's accuracy", "Macro-F1", "Weighted F1"],
        [[scores.n, scores.accuracy, majority, scores.macro_f1, scores.weighted_f1]],
    )
    print_tables([summary, label_table("By label", scores)])
    print(f"Saved the {card.kind} in {out}")
