import json
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

from tactful.cli import corpus, options
from tactful.errors import InputError

MAX_SHOTS = 32
MAX_COUNT = 100_000


def command(
    sources: corpus.Corpora,
    models: Annotated[
        list[str] | None,
        Option(
            "--model", metavar="ID|FOLDER", help="A model to compare; with --base-url, its name. Repeatable."
        ),
    ] = None,
    base_urls: Annotated[
        list[str] | None,
        Option(
            "--base-url",
            metavar="URL",
            help="An OpenAI-compatible server: one for all, or one for each model.",
        ),
    ] = None,
    shots: Annotated[str, Option(metavar="N,...", help="The numbers of examples to try.")] = "0,1,2",
    count: Annotated[
        int, Option(min=1, max=MAX_COUNT, metavar="N", help="Replies to test in each task.")
    ] = 50,
    task: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="reservation, negotiation, counselling, empathy or persuasion. [default: by the corpus]",
        ),
    ] = None,
    speaker: Annotated[
        str | None, Option(metavar="NAME", help="The side whose turns the models write.")
    ] = None,
    examples: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="Where examples come from. [default: CORPUS's other dialogues]"),
    ] = None,
    planner: Annotated[
        str | None,
        Option(metavar="NAME|DIR", help="Adds a row for each model as an agent with this planner."),
    ] = None,
    framework: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The planned agent's framework. [default: by the task]")
    ] = None,
    classifiers: Annotated[
        list[str] | None,
        Option(
            "--classifier",
            metavar="[MEASURE=]DIR",
            help="Takes a percentage measure from the judge. Repeatable.",
        ),
    ] = None,
    judge: Annotated[
        str | None,
        Option(
            metavar="ID|FOLDER",
            help="Judges and rewords, on the first model's back end. [default: that model]",
        ),
    ] = None,
    rubric: Annotated[
        bool, Option("--rubric", help="The judge also rates replies on the task's rubric.")
    ] = False,
    encoder: Annotated[
        str | None,
        Option(metavar="ID|FOLDER|none", help="For BERTScore and word vectors. [default: DistilBERT]"),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder to start or resume. [default: under runs/]")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a self-contained page.")
    ] = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Compare models and numbers of examples on five kinds of conversation. The same command resumes."""
    from tactful.config import load_settings
    from tactful.documents import validated
    from tactful.models import ModelSettings

    counts, urls = _shot_counts(shots), base_urls or []
    if framework and not planner:
        raise InputError("--framework needs --planner.")
    if report and (report.is_dir() or report.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"--report {report}: name a file that ends in .html.")
    settings = load_settings(config, seed=seed, concurrency=concurrency)

    def opened(name: str | None, url: str | None) -> ModelSettings:
        given = {key: value for key, value in {"name": name, "base_url": url}.items() if value is not None}
        usual = settings.model_for("supporter").model_dump(exclude_unset=True)
        return validated(ModelSettings, usual | given, "--model")

    names: list[str | None] = [*models] if models else [None]
    if len(urls) not in (0, 1, len(names)):
        raise InputError("Give --base-url once for all models, or once for each --model, in the same order.")
    if len(set(names)) < len(names):
        raise InputError("A model is given twice. Each --model needs a name of its own.")
    compared = [opened(name, urls[at % len(urls)] if urls else None) for at, name in enumerate(names)]
    if judge:
        roles = settings.roles | {"judge": opened(judge, compared[0].base_url)}
        settings = settings.model_copy(update={"roles": roles})
    dialogues = corpus.read(sources, format, columns)
    pool = corpus.read(examples, format, columns) if examples else []

    # Only now, so that a mistake in the input is reported without the wait for these.
    from tactful.benchmarks.tasks.bench import Benchmark
    from tactful.benchmarks.tasks.classifiers import load_classifiers
    from tactful.benchmarks.tasks.report import print_results, write_report
    from tactful.eval.similarity import DEFAULT_ENCODER
    from tactful.sync import wait

    benchmark = Benchmark(
        settings=settings,
        models=compared,
        shots=counts,
        count=count,
        task=task and task.lower(),
        speaker=speaker,
        planner=planner,
        framework=framework,
        classifiers=load_classifiers(classifiers or []),
        encoder=None if encoder == "none" else encoder or DEFAULT_ENCODER,
        rubric=rubric,
    )
    results = wait(benchmark.run(dialogues, pool, out))
    if as_json:
        echo(json.dumps(results.to_json(), allow_nan=False))
    else:
        print_results(results)
    if report:
        write_report(report, results)
    if results.failed:
        echo(
            f"{results.failed:,} items failed and are left out of the figures. The same command retries.",
            err=True,
        )
        raise Exit(1)


def _shot_counts(shots: str) -> list[int]:
    parts = shots.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 4 and int(part) <= MAX_SHOTS for part in parts):
        raise InputError(
            f"--shots {shots}: give numbers from 0 to {MAX_SHOTS} with commas between, as in 0,1,2."
        )
    return sorted(set(map(int, parts)))
