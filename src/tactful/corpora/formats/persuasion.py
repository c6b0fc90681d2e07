"""Persuasion for Good (Wang et al. 2019), with its strategies or the emotions of Samad et al. (2022).

A turn's sentences are joined. A labelled turn's `meta` has `persuasive`, or `emotion` and `empathetic`.
"""

from collections.abc import Iterator
from typing import Any

from tactful.corpora.cells import whole_number
from tactful.corpora.files import key
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError

COLUMNS = ["B2", "B4", "Turn", "Unit"]
PERSUASIVE = {
    *("logical_appeal", "emotion_appeal", "credibility_appeal", "foot_in_the_door", "self_modeling"),
    *("personal_story", "donation_information"),
    *("source_related_inquiry", "task_related_inquiry", "personal_related_inquiry"),
}
"""The corpus's ten persuasion strategies. Its other labels are ordinary acts, such as greeting."""
EMPATHETIC = {"caring", "sentimental", "sad", "grateful"}
"""The emotions that are felt for, or towards, another person."""
_ROLES = {0: "persuader", 1: "persuadee"}


def recognises(source: Source) -> bool:
    return source.has(*COLUMNS)


def read(source: Source) -> Iterator[Dialogue]:
    dialogues: dict[str, dict[tuple[int, int], list[dict[str, Any]]]] = {}
    blank = []
    for where, record in source.records:
        with reading(where):
            row = {name: "" if cell is None else str(cell).strip() for name, cell in keyed(record).items()}
            if not row["unit"]:
                blank.append(where)
                continue
            place = whole_number(row, "turn", where), whole_number(row, "b4", where)
            if not row["b2"] or place[1] not in _ROLES:
                raise InputError(f"{where}: B2 must name the dialogue, and B4 must be 0 (persuader) or 1.")
            dialogues.setdefault(row["b2"], {}).setdefault(place, []).append(row)
    note_skipped(blank, "with no text")
    for id, turns in dialogues.items():
        # Within a numbered exchange the file's order holds, because either side may speak first.
        places = sorted(turns, key=lambda place: place[0])
        yield Dialogue(
            id=id,
            topic="A donation to the charity Save the Children",
            turns=[_turn(_ROLES[role], turns[number, role]) for number, role in places],
            meta={"corpus": "persuasion"},
        )


def _turn(speaker: str, rows: list[dict[str, Any]]) -> Turn:
    def labels(column: str) -> list[str]:
        return [key(row[column]) for row in rows if row.get(column) and speaker == "persuader"]

    acts, emotions = labels("er_label_1"), labels("annotated_emotion_id")
    strategies = [act for act in acts if act in PERSUASIVE]
    felt = [emotion for emotion in emotions if emotion in EMPATHETIC]
    meta = {"persuasive": "yes" if strategies else "no"} if acts else {}
    if emotions:
        meta |= {"emotion": (felt or emotions)[0], "empathetic": "yes" if felt else "no"}
    text = " ".join(row["unit"] for row in rows)
    return Turn(speaker=speaker, text=text, skill=next(iter(strategies or acts), None), meta=meta)
