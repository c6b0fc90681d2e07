from pathlib import Path
from typing import Annotated, Literal

from typer import Option, echo

from tactful.cli import corpus, options


def command(
    sources: corpus.Corpora,
    out: Annotated[
        Path, Option("--out", metavar="DIR", help="For the tasks, the configuration and the key.")
    ],
    against: corpus.Against = None,
    kind: Annotated[
        Literal["pairwise", "likert", "skill"] | None,
        Option("--kind", help="What raters do. [default: pairwise with --against, else likert]"),
    ] = None,
    rubric: Annotated[
        str | None, Option("--rubric", metavar="NAME|FILE", help="What raters are asked.")
    ] = None,
    count: Annotated[int, Option("--count", min=1, help="Pairs, or tasks for each corpus.")] = 50,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    seed: options.Seed = None,
) -> None:
    """Write blinded, shuffled rating tasks and their Label Studio configuration."""
    from tactful.eval.ratings.tasks import CONFIG, KEY, TASKS, write_tasks
    from tactful.eval.rubric import load_rubric, usual_rubric
    from tactful.eval.study import Study

    study = Study(corpus.read_both(sources, against, format, columns), seed=seed or 0, count=count)
    kind = kind or ("pairwise" if against else "likert")
    usual = "conversation" if kind == "pairwise" else usual_rubric(study.corpora[0].dialogues)
    key = write_tasks(study, kind, load_rubric(rubric or usual), out)
    echo(f"{out / CONFIG}: paste it into the project's labelling interface")
    echo(f"{out / TASKS}: {len(key.tasks)} {kind} tasks to import")
    echo(f"{out / KEY}: says what each task shows, so keep it from the raters")
