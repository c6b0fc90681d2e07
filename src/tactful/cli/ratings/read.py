from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from tactful.cli import options


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `ratings tasks` wrote.")],
    results: Annotated[
        list[Path], Argument(metavar="RESULTS...", help="Label Studio's exports: JSON or CSV.")
    ],
    as_json: options.Json = False,
) -> None:
    """Turn Label Studio's results into win rates or means, confusion matrices and Krippendorff's alpha."""
    from pydantic_core import to_json

    from tactful.eval.ratings.answers import read_answers
    from tactful.eval.ratings.summary import summarise
    from tactful.eval.ratings.tasks import read_key
    from tactful.eval.tables import print_tables

    key = read_key(folder)
    values, tables = summarise(key, read_answers(results, key))
    if as_json:
        echo(to_json(values).decode())
    else:
        print_tables(tables)
