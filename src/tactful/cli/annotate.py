from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tactful.cli import options


def command(
    corpus: Annotated[list[str], Argument(metavar="CORPUS...", help="Dialogues to annotate.")],
    out: Annotated[Path, Option(metavar="DIR", help="The run folder. The same command resumes it.")],
    count: Annotated[int | None, Option(min=1, help="Sub-dialogues, drawn at random. [default: all]")] = None,
    speaker: Annotated[str | None, Option(help="Whose turns. [default: the labelled or second one]")] = None,
    relabel: Annotated[bool, Option("--relabel", help="Replace the corpus's own skill labels.")] = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Write the thought and the skill behind turns of a corpus."""
    from tactful.cli.reporting import report
    from tactful.config import load_settings
    from tactful.corpora import load
    from tactful.runs import run
    from tactful.sync import wait
    from tactful.training.annotate import Annotation
    from tactful.training.targets import cut, sample

    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    targets = sample(cut(load(corpus), speaker), None, settings.seed)
    job = Annotation(settings=settings, count=len(targets[:count]), targets=targets, relabel=relabel)
    report(wait(run(job, out)), as_json)
