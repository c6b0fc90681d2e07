import json
import logging
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option, echo

from tactful.cli import corpus, options
from tactful.errors import InputError

log = logging.getLogger(__name__)


def command(
    sources: corpus.Corpora,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder to start or resume.")] = None,
    count: Annotated[int | None, Option(min=1, metavar="N", help="A random sample. [default: all]")] = None,
    role: Annotated[
        str | None, Option(metavar="NAME", help="Whose turns are removed. [default: the explainer's]")
    ] = None,
    min_words: Annotated[
        int | None, Option(min=0, metavar="L", help="Remove turns of more words than this. [default: 30]")
    ] = None,
    window: Annotated[
        int | None, Option(min=1, metavar="W", help="Turns kept on each side. [default: 2]")
    ] = None,
    topic: Annotated[bool, Option("--topic", help="Name the topic in the prompt.")] = False,
    speakers: Annotated[bool, Option("--speakers", help="Say who the speakers are.")] = False,
    open_end: Annotated[bool, Option("--open-end", help="Hide the turns after the gap.")] = False,
    refine: Annotated[
        int | None, Option(min=0, metavar="N", help="The most rounds of scoring and revising. [default: 0]")
    ] = None,
    strategy: Annotated[
        Literal["revise", "append", "resample"] | None, Option(help="What a round shows. [default: revise]")
    ] = None,
    control: Annotated[
        bool, Option("--control", help="Also resample at the same budget, with no advice.")
    ] = False,
    metrics: Annotated[
        str | None, Option(metavar="NAME,...", help="Names, FILE.py:NAME, or none. [default: fed,ixquisite]")
    ] = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="From `train reference`. [default: built in]")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a self-contained page.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count the instances and duplicates.")] = False,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    model: options.Model = None,
    base_url: Annotated[
        list[str] | None,
        Option(metavar="URL", help="An OpenAI-compatible server; several with --engine ray."),
    ] = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    engine: Annotated[Literal["local", "ray"], Option(help="This process, or a Ray cluster.")] = "local",
    workers: Annotated[int | None, Option(min=1, metavar="N", help="Ray workers.")] = None,
    max_requests: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop, resumably, within this many model requests.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Remove long turns and have a model fill them in, or fill the turns marked [gap]. It resumes."""
    if out is None and not dry_run:
        raise InputError("Give --out DIR, the folder for the results.")
    if report and (report.is_dir() or report.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"--report {report}: name a file that ends in .html.")
    dialogues = corpus.read(sources, format, columns)

    from tactful.assemble import Assembly
    from tactful.cli.sections import overridden
    from tactful.config import load_settings
    from tactful.corpora.gaps import duplicates
    from tactful.eval.quality.summary import Summary
    from tactful.eval.tables import Table, print_tables
    from tactful.runs import run
    from tactful.runs.completion import completion
    from tactful.runs.generation import engine_for
    from tactful.sync import wait

    urls = base_url or []
    settings = overridden(
        load_settings(
            config,
            model=model,
            base_url=next(iter(urls), None),
            seed=seed,
            concurrency=concurrency,
            refine=refine,
        ),
        completing={
            "role": role,
            "min_words": min_words,
            "window": window,
            "topic": topic or None,
            "speakers": speakers or None,
            "open_end": open_end or None,
            "control": control or None,
        },
        refining={"strategy": strategy, "metrics": metrics, "reference": reference},
    )
    critic = Assembly(settings).critic("explanation")
    job, copies = completion(settings, dialogues, count), duplicates(dialogues)
    counts = {"dialogues": len(dialogues), "instances": len(job.gaps), "duplicates": copies}
    found = f"Dialogues: {len(dialogues):,}. Instances: {len(job.gaps):,}."
    for copy, earlier in list(copies.items())[:1]:
        found += f" Duplicate dialogues, all kept: {len(copies):,}; {copy} repeats {earlier}."
    if dry_run or out is None:
        echo(json.dumps(counts) if as_json else found)
        return
    log.info(found)
    outcome = wait(run(job, out, engine=engine_for(job, engine, urls, workers), max_requests=max_requests))
    filled = job.finished(out)
    summary = Summary(filled, outcome.failed, critic)
    if as_json:
        echo(json.dumps(outcome.model_dump(mode="json") | counts | summary.to_json()))
    elif job.gaps[0].original is None:  # the user marked these gaps, and wants the words
        texts = [[each.id, each.refined or each.completed] for each in filled]
        print_tables([Table("Filled turns", ["Gap", "Text"], texts)])
    else:
        print_tables(summary.tables())
    echo(outcome.summary(), err=as_json)
    if report:
        summary.write_report(report, f"{found} Written by {settings.model_for('supporter').name}.")
    if not outcome.complete:
        raise Exit(1)
