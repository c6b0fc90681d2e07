from typing import Annotated

from typer import Option

from tactful.cli import corpus, options
from tactful.cli.train.classifier import Out, report

Speaker = Annotated[
    str | None, Option("--speaker", metavar="NAME", help="The side that plans. [default: the most labelled]")
]


def command(
    sources: corpus.Corpora,
    out: Out,
    speaker: Speaker = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Learn the next skill from a labelled corpus, for use with --planner DIR."""
    from tactful.training.planner import train_planner

    corpora = {source: corpus.read([source], format, columns) for source in sources}
    report(train_planner(corpora, out, speaker, seed or 0), out, as_json)
