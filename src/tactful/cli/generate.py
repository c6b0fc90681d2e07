from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from tactful.cli import options
from tactful.cli.reporting import report
from tactful.cli.transcript import Transcript
from tactful.errors import InputError


def command(
    topics: Annotated[
        Path | None,
        Option(metavar="FILE", help="Text (one a line), a table or JSON. [default: the framework's own]"),
    ] = None,
    topic_column: Annotated[
        str | None, Option(metavar="NAME", help="The topics' column or JSON key.")
    ] = None,
    count: Annotated[
        int | None, Option(min=1, metavar="N", help="Dialogues in all. [default: one a topic in FILE, or 1]")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The run folder to start or resume. [default: runs/generate-N]"),
    ] = None,
    seed: options.Seed = None,
    max_turns: Annotated[
        int | None, Option(min=2, metavar="N", help="The cap on both speakers' utterances. [default: 22]")
    ] = None,
    framework: options.Framework = None,
    planner: options.Planner = None,
    refine: options.Refine = None,
    model: options.Model = None,
    base_url: Annotated[
        list[str] | None,
        Option(metavar="URL", help="An OpenAI-compatible server; several with --engine ray."),
    ] = None,
    config: options.Config = None,
    concurrency: options.Concurrency = None,
    engine: Annotated[Literal["local", "ray"], Option(help="This process, or a Ray cluster.")] = "local",
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Ray workers. [default: one a server, GPU or node]")
    ] = None,
    max_requests: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop, resumably, within this many model requests.")
    ] = None,
    live: Annotated[
        bool | None,
        Option(help="Show each turn as it is said, one dialogue at a time. [default: for one dialogue]"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write skill-labelled dialogues by self-chat. The same command resumes a stopped run."""
    from tactful.config import load_settings
    from tactful.corpora.topics import read_topics

    if topic_column and not topics:
        raise InputError("--topic-column needs --topics.")
    if live and (engine == "ray" or (concurrency or 1) > 1):
        raise InputError("--live shows one dialogue at a time. Leave out --engine ray and --concurrency.")
    urls = base_url or []
    settings = load_settings(
        config,
        model=model,
        base_url=next(iter(urls), None),
        seed=seed,
        max_turns=max_turns,
        framework=framework,
        planner=planner,
        refine=refine,
        concurrency=1 if live else concurrency,
    )
    given = read_topics(topics, topic_column) if topics else None

    # Only now, so that a mistake in the input is reported without the wait for these.
    from tactful.runs import run
    from tactful.runs.folder import default_folder
    from tactful.runs.generation import engine_for, generation
    from tactful.sync import wait

    job = generation(settings, given, count)
    if live is None:
        live = job.count == 1 and engine == "local" and not as_json
    if live:
        job = replace(job, watcher=Transcript(err=as_json))
    chosen = engine_for(job, engine, urls, workers)
    folder = out or default_folder(Path("runs"), job)
    report(wait(run(job, folder, engine=chosen, max_requests=max_requests, progress=not live)), as_json)
