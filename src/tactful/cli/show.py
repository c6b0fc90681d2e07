from typing import Annotated

from typer import Argument, Option

from tactful.cli import corpus
from tactful.cli.transcript import Transcript
from tactful.errors import InputError


def command(
    run: Annotated[str, Argument(metavar="RUN", help="A run folder, or any other corpus.")],
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="Only this dialogue; repeatable.")
    ] = None,
    count: Annotated[int | None, Option(min=1, metavar="N", help="Only the first N dialogues.")] = None,
    decisions: Annotated[
        bool, Option("--decisions", help="Also the private brief and each decision's probabilities or votes.")
    ] = False,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
) -> None:
    """Print dialogues, with each turn's strategy and skill."""
    dialogues = {dialogue.id: dialogue for dialogue in corpus.read([run], format, columns)}
    for name in ids or []:
        if name not in dialogues:
            raise InputError(f"{run} has no dialogue {name!r}. Its first id is {next(iter(dialogues))!r}.")
    transcript = Transcript(decisions)
    for name in (ids or list(dialogues))[:count]:
        transcript.dialogue(dialogues[name])
