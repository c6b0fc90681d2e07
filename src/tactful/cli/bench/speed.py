import json
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option, echo

from tactful.cli import options
from tactful.errors import InputError


class Part(StrEnum):
    startup = "startup"
    server = "server"
    scale = "scale"
    batching = "batching"
    planners = "planners"


WITH_MODEL = [Part.batching, Part.planners]


def command(
    parts: Annotated[
        list[Part] | None, Argument(metavar="[PART]...", show_default=False, help="See above.")
    ] = None,
    count: Annotated[
        int | None, Option(min=1, metavar="N", help="Dialogues. [default: server 256, scale 10,000]")
    ] = None,
    concurrency: Annotated[
        int | None, Option(min=1, metavar="N", help="Dialogues at once. [default: 64; batching 8]")
    ] = None,
    max_turns: Annotated[
        int | None, Option(min=2, metavar="N", help="The cap on utterances. [default: 22; scale 2]")
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Measure tactful's own overhead, or a model's speed.

    \b
    startup   how long `tactful --help` takes
    server    throughput and CPU against a stand-in server with 200 ms latency
    scale     time and memory there, from 1,000 to 10,000 dialogues
    batching  8 dialogues together against one alone, with a real model
    planners  `likelihood` against `voting` for one turn, with a real model

    By default startup and server run; with --model, --base-url or --config, batching and planners.
    """
    from tactful.benchmarks.speed import model as real
    from tactful.benchmarks.speed import process, serving
    from tactful.config import load_settings
    from tactful.eval.tables import print_tables

    named = bool(model or base_url or config)
    chosen = list(dict.fromkeys(parts or (WITH_MODEL if named else [Part.startup, Part.server])))
    if named and not set(chosen) & set(WITH_MODEL):
        raise InputError("Only the parts batching and planners take --model, --base-url or --config.")
    settings = load_settings(
        config, model=model, base_url=base_url, concurrency=concurrency, max_turns=max_turns
    )
    measures: dict[Part, Callable[[], dict[str, Any]]] = {
        Part.startup: process.startup,
        Part.server: lambda: serving.throughput(count or 256, concurrency or 64, max_turns),
        Part.scale: lambda: serving.scale(count or 10_000, concurrency or 64, max_turns or 2),
        Part.batching: lambda: real.batching(settings),
        Part.planners: lambda: real.planners(settings),
    }
    results = {}
    for part in chosen:
        echo(f"Measuring {part}.", err=True)
        results[part] = measures[part]()
        if not as_json:
            print_tables([_table(part, results[part])])
    if as_json:
        echo(json.dumps(results))


def _table(title: str, figures: dict[str, Any]) -> Any:
    """The cases that a part compares are columns, and what follows from them is the note."""
    from tactful.eval.tables import Table, shown

    cases = {name: case for name, case in figures.items() if isinstance(case, dict)} or {"value": figures}
    keys = dict.fromkeys(key for case in cases.values() for key in case)
    rows = [[key.replace("_", " "), *(case.get(key) for case in cases.values())] for key in keys]
    rest = [key for key in figures if key not in cases and key not in keys]
    return Table(
        title, ["", *cases], rows, "; ".join(f"{k.replace('_', ' ')}: {shown(figures[k])}" for k in rest)
    )
