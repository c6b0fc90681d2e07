"""Label Studio's exports (JSON, JSON-MIN, CSV or TSV) as one answer for each rater, task and question."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tactful.corpora.files import key as plain
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.errors import InputError
from tactful.eval.ratings.tasks import KEY, Key, field_of, literal


class Answer(NamedTuple):
    rater: str
    task: str
    question: str
    choice: int
    """Its place among the question's choices."""


def read_answers(files: Sequence[Path], key: Key) -> list[Answer]:
    """Label Studio numbers its users from 1, so with several files the raters of each are kept apart."""
    fields = {plain(field_of(name)): name for name in key.questions}
    answers: dict[tuple[str, str, str], int] = {}
    blank, again = [], []
    for number, path in enumerate(dict.fromkeys(path.resolve() for path in files), 1):
        for where, record in Source(path, frozenset(["item", "annotator", *fields])).records:
            with reading(where):
                for task, rater, given in _annotations(keyed(record)):
                    if task not in key.tasks:
                        raise InputError(
                            f"{where}: the task '{task}' is not in {KEY}. Is it the right folder?"
                        )
                    if len(files) > 1 and "@" not in rater:
                        rater = f"{rater} of file {number}"
                    chosen = {fields[name]: text for name, text in given.items() if name in fields and text}
                    blank += [where] * (not chosen)
                    for question, text in chosen.items():
                        again += [where] * ((rater, task, question) in answers)
                        answers[rater, task, question] = _place(
                            str(text), key.questions[question].choices, where
                        )
    if not answers:
        raise InputError(
            f"{files[0]} holds no ratings. Export the annotated tasks from Label Studio as JSON."
        )
    note_skipped(blank, "with no answer")
    note_skipped(again, "earlier answers that the same rater gave again")
    return [Answer(*place, choice) for place, choice in answers.items()]


def _annotations(record: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The task, the rater, and the chosen text by field."""
    if not isinstance(record.get("data"), dict):
        yield record["item"].strip(), str(record.get("annotator") or 1).strip().lower(), record
        return
    for annotation in record.get("annotations") or [{}]:
        user = annotation.get("completed_by") or 1
        results = [] if annotation.get("was_cancelled") else annotation.get("result", [])
        given = {
            plain(each["from_name"]): (each["value"].get("choices") or [""])[0]
            for each in results
            if "from_name" in each
        }
        rater = user.get("email") or user["id"] if isinstance(user, dict) else user
        yield record["data"]["item"], str(rater).lower(), given


def _place(text: str, choices: list[str], where: str) -> int:
    """A level may be given by its number alone."""
    for at, choice in enumerate(choices):
        if plain(text) in (plain(literal(choice)), choice.partition(". ")[0]):
            return at
    raise InputError(f"{where}: '{text}' is not one of {', '.join(choices)}.")
