import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Exit, Option

from tactful.cli import corpus, options
from tactful.cli.train.planner import Speaker


def command(
    sources: corpus.Corpora,
    planner: options.Planner = None,
    count: Annotated[
        int | None, Option("--count", min=1, help="Turns, drawn at random. [default: all]")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Keeps a language model's plans, to resume from.")
    ] = None,
    framework: options.Framework = None,
    speaker: Speaker = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    concurrency: options.Concurrency = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Score a planner on foreseeing each labelled turn's skill from the turns before it."""
    from tactful.benchmarks.planner import bench_planner
    from tactful.config import load_settings
    from tactful.eval.tables import print_tables
    from tactful.sync import wait

    settings = load_settings(
        config,
        model=model,
        base_url=base_url,
        planner=planner,
        framework=framework,
        concurrency=concurrency,
        seed=seed,
    )
    dialogues = corpus.read(sources, format, columns)
    with TemporaryDirectory() as scratch:
        result = wait(bench_planner(settings, dialogues, out or Path(scratch), count, speaker))
    if as_json:
        print(json.dumps(result.to_json(), allow_nan=False))
    else:
        print_tables(result.tables())
    if result.missing:
        print(
            f"The planner failed on {result.missing:,} turns; --out DIR keeps why, and resumes.",
            file=sys.stderr,
        )
        raise Exit(1)
