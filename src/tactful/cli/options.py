"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    str | None,
    Option("--model", metavar="ID|FOLDER", help="A Hub id or folder; with --base-url, the served name."),
]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="An OpenAI-compatible server.")]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="A settings file; options override it.")
]
Framework = Annotated[
    str | None,
    Option("--framework", metavar="NAME|FILE", help="The kind of conversation. [default: support]"),
]
Planner = Annotated[
    str | None,
    Option(
        "--planner",
        metavar="NAME|DIR",
        help="likelihood (the default), voting, thanos, none, or a trained one.",
    ),
]
Refine = Annotated[
    int | None,
    Option("--refine", metavar="N", help="Rounds of metric-fed rewriting for each reply. [default: 0]"),
]
Seed = Annotated[int | None, Option("--seed", help="Decides every random draw. [default: 0]")]
Concurrency = Annotated[
    int | None, Option("--concurrency", min=1, help="Items in progress at once. [default: 8]")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
