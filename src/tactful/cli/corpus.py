"""The arguments of every command that reads a corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tactful.errors import InputError

if TYPE_CHECKING:
    from tactful.dialogue import Dialogue
    from tactful.eval.study import Corpus

Corpora = Annotated[
    list[str],
    Argument(metavar="CORPUS...", help="A run folder, file, folder of files or Hub id. Several are joined."),
]
Against = Annotated[
    list[str] | None, Option("--against", metavar="CORPUS", help="The reference. Repeat it to join several.")
]
Format = Annotated[
    str | None, Option("--format", metavar="NAME", help="CORPUS's format. [default: recognised by content]")
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="WHAT=NAME",
        help="Which column of a table holds the dialogue, speaker, text, turn, skill or topic. Repeatable.",
    ),
]


def read(sources: list[str], format: str | None = None, columns: list[str] | None = None) -> "list[Dialogue]":
    from tactful.corpora import load

    pairs = [each.partition("=") for each in columns or []]
    for what, _, name in pairs:
        if not name:
            raise InputError(
                f"--column {what}: write what the column holds and its name, as in text=Message."
            )
    return load(sources, format, columns={what.strip().lower(): name for what, _, name in pairs})


def read_both(
    sources: list[str], against: list[str] | None, format: str | None, columns: list[str] | None
) -> "list[Corpus]":
    """The corpus, then the reference if there is one. The options apply to that only if they fit it."""
    from tactful.eval.study import Corpus

    dialogues = [read(sources, format, columns)]
    if against:
        try:
            dialogues.append(read(against, format, columns))
        except InputError:
            if not (format or columns):
                raise
            dialogues.append(read(against))
    return list(map(Corpus, _names(sources, against or []), dialogues))


def _names(*corpora: list[str]) -> list[str]:
    """A short name for each corpus, and no two alike."""

    def joined(sources: list[str]) -> str:
        return " + ".join(sources) if len(sources) < 3 else f"{sources[0]} + {len(sources) - 1} more"

    short = [joined([Path(each).resolve().name for each in sources]) for sources in corpora]
    found = short if len(set(short)) == len(short) else [joined(sources) for sources in corpora]
    return [name + " (reference)" * (name in found[:at]) for at, name in enumerate(found)]
