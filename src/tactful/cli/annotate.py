from pathlib import Path
from typing import Annotated

from typer import Option

from tactful.cli import corpus, options, thanos_options


def command(
    sources: corpus.Corpora,
    out: Annotated[Path, Option(metavar="DIR", help="The run folder. The same command resumes it.")],
    count: Annotated[int | None, Option(min=1, help="Sub-dialogues, drawn at random. [default: all]")] = None,
    speaker: thanos_options.Speaker = None,
    relabel: Annotated[bool, Option("--relabel", help="Replace the corpus's own skill labels.")] = False,
    min_quality: thanos_options.MinQuality = None,
    judge: thanos_options.Judge = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    max_requests: Annotated[int | None, Option(min=1, help="Stop before sending more requests.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write the thought and the skill behind turns of a corpus."""
    from tactful.cli.reporting import report
    from tactful.config import load_settings
    from tactful.runs import run
    from tactful.sync import wait
    from tactful.training.annotate import Annotation
    from tactful.training.casting import cast
    from tactful.training.targets import cut, sample

    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    targets = sample(cut(corpus.read(sources, format, columns), speaker), None, settings.seed)
    job = Annotation(
        settings=cast(settings, judge=judge),
        count=len(targets[:count]),
        targets=targets,
        relabel=relabel,
        min_quality=min_quality,
    )
    report(wait(run(job, out, max_requests=max_requests)), as_json)
