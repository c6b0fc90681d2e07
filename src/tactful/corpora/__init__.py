"""Reading and writing dialogue corpora."""

from pathlib import Path

from tactful.corpora.runs import is_run, run_records
from tactful.dialogue import Dialogue
from tactful.documents import validated
from tactful.errors import InputError

__all__ = ["load"]


def load(source: str | Path) -> list[Dialogue]:
    """The dialogues in a run folder."""
    if not is_run(Path(source)):
        raise InputError(f"{source} is not a run folder.")
    return [validated(Dialogue, value, where) for where, value in run_records(Path(source))]
