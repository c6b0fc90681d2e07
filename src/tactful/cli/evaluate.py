import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from tactful.cli import corpus, options
from tactful.errors import InputError

_GROUPS = "stats, planning, distinct, similarity, topics, rubric, pairwise, ..."


def command(
    sources: corpus.Corpora,
    against: corpus.Against = None,
    metrics: Annotated[
        str, Option("--metrics", metavar="GROUP,...", help=f"{_GROUPS} [default: those that apply]")
    ] = "",
    report: Annotated[
        Path | None, Option("--report", metavar="FILE.html", help="Also write a self-contained page.")
    ] = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    classifiers: Annotated[
        list[Path] | None, Option("--classifier", metavar="DIR", help="A trained classifier. Repeatable.")
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    rubric: Annotated[
        str | None,
        Option("--rubric", metavar="NAME|FILE", help="What the judge is asked, in place of the usual."),
    ] = None,
    count: Annotated[int, Option("--count", min=1, help="Dialogues of each corpus that a model reads.")] = 20,
    concurrency: options.Concurrency = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Measure a corpus, alone or against a reference. With --model, that model also judges it."""
    from tactful.config import load_settings
    from tactful.eval.evaluation import evaluate, named_groups
    from tactful.eval.rubric import load_rubric
    from tactful.eval.study import Study
    from tactful.eval.tables import print_tables
    from tactful.models import open_model
    from tactful.prompts import Prompts
    from tactful.sync import once, wait

    groups = metrics.replace(",", " ").split()
    named_groups(groups)  # a mistake in the options is refused before any slow work
    if rubric:
        load_rubric(rubric)
    if report and (report.is_dir() or report.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"--report {report}: name a file that ends in .html.")
    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    study = Study(
        corpus.read_both(sources, against, format, columns),
        seed=settings.seed % 2**32,
        count=count,
        concurrency=settings.concurrency,
        open_model=once(partial(open_model, settings.model_for("judge"))),
        model_given=bool(model or base_url or rubric or "judge" in settings.roles),
        prompts=Prompts(settings.prompts),
        classifiers=classifiers or (),
        rubric=rubric,
        report=report is not None,
    )
    evaluation = wait(evaluate(study, groups))
    if as_json:
        print(json.dumps(evaluation.to_json(), allow_nan=False))
    else:
        print_tables(evaluation.tables())
    if report:
        evaluation.write_report(report)
    if any(found.failed for found in evaluation.groups.values()):
        raise Exit(1)
