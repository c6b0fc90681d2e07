"""Options that `annotate`, `bench thanos` and `bench responses` share."""

from typing import Annotated

from typer import Option

Judge = Annotated[str | None, Option("--judge", metavar="ID|FOLDER", help="The judge. [default: --model]")]
MinQuality = Annotated[
    float | None,
    Option(
        "--min-quality",
        min=1,
        max=5,
        help="Leave out dialogues that the judge rates lower; the paper uses 4.",
    ),
]
Speaker = Annotated[
    str | None,
    Option("--speaker", metavar="NAME", help="Whose turns. [default: the labelled or second speaker]"),
]
Count = Annotated[int, Option("--count", min=1, help="Turns, drawn at random before any filter.")]
