import math
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from tactful.cli import corpus, options
from tactful.errors import InputError


def command(
    sources: corpus.Corpora,
    to: Annotated[
        str, Option("--to", metavar="FORMAT", help="messages, sharegpt, esconv, csv, parquet or preferences.")
    ],
    out: Annotated[
        Path, Option("--out", metavar="PATH", help="A file; or a folder, which also gets a dataset card.")
    ],
    split: Annotated[
        str,
        Option("--split", metavar="80,10,10", help="Sizes of train and test, or train, validation and test."),
    ] = "",
    dedupe: Annotated[bool, Option("--dedupe", help="Remove near-duplicate dialogues.")] = False,
    plan: Annotated[bool, Option("--plan", help="Put the plan before each reply, in <think> tags.")] = False,
    alternate: Annotated[
        bool,
        Option("--alternate", help="Join a role's consecutive turns; start with the user, end with a reply."),
    ] = False,
    system: Annotated[
        str | None, Option("--system", metavar="TEXT", help="A system message for each chat.")
    ] = None,
    assistant: Annotated[
        str | None, Option("--assistant", metavar="SPEAKER", help="[default: the speaker with skill labels]")
    ] = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Write a corpus in a format for training or for other tools."""
    from tactful.corpora.export import export
    from tactful.corpora.exporters import Style
    from tactful.corpora.speakers import lead_speaker

    sizes = _sizes(split)
    dialogues = corpus.read(sources, format, columns)
    style = Style(lead_speaker(dialogues, assistant), plan, alternate, system)
    result = export(dialogues, to, out, style, sources=sources, sizes=sizes, dedupe=dedupe, seed=seed or 0)
    if as_json:
        echo(result.model_dump_json())
        return
    if dedupe:
        echo(f"Near-duplicate dialogues removed: {result.duplicates_removed}")
    for written in result.splits.values():
        echo(f"{written.path}: {written.dialogues:,} dialogues in {written.rows:,} rows")
    if result.card:
        echo(f"{result.card}: the dataset card")


def _sizes(text: str) -> list[float]:
    problem = InputError(f"--split {text}: give two or three sizes above zero, as in 90,10 or 80,10,10.")
    try:
        sizes = [float(part.strip(" %")) for part in text.replace("/", ",").split(",")] if text else []
    except ValueError:
        raise problem from None
    if len(sizes) not in (0, 2, 3) or not all(0 < size < math.inf for size in sizes):
        raise problem
    return sizes
