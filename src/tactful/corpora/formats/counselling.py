"""Tables of counselling turns with labels: MHLCD's kind, HEAL and AnnoMI.

A labelled turn's `meta` gains `counselling`, `polite` and `empathetic`, each `yes` or `no`.
"""

from collections.abc import Iterator

from tactful.corpora.files import key
from tactful.corpora.formats import table
from tactful.corpora.source import Source
from tactful.dialogue import Dialogue, Turn

LABELS = {
    "counselling": [
        *(
            f"{word}_{tail}"
            for word in ("counselling", "counseling")
            for tail in ("act", "strategy", "label")
        ),
        "main_therapist_behaviour",
    ],
    "polite": ["politeness", "politeness_strategy", "politeness_label"],
    "empathetic": ["empathy", "empathy_strategy", "empathy_label"],
}
"""The names of the column behind each label."""
ABSENT = {
    *("no", "0", "0_0", "false", "none", "no_strategy", "other", "others", "greet", "closing_remark"),
    *("impolite", "bald_on_record", "non_empathetic", "not_empathetic"),
}
"""The values that read as `no`."""
COLUMNS = [name for names in LABELS.values() for name in names]


def recognises(source: Source) -> bool:
    counselling, *others = (any(map(source.has, names)) for names in LABELS.values())
    return (counselling or all(others)) and table.recognises(source)


def read(source: Source) -> Iterator[Dialogue]:
    for dialogue in table.read(source):
        turns = [_labelled(turn) for turn in dialogue.turns]
        yield dialogue.model_copy(update={"turns": turns, "meta": dialogue.meta | {"corpus": "counselling"}})


def _labelled(turn: Turn) -> Turn:
    found = {
        label: value
        for label, names in LABELS.items()
        for name in names
        if (value := key(turn.meta.get(name, ""))) not in ("", "n_a", "na", "nan")
    }
    flags = {label: "no" if value in ABSENT else "yes" for label, value in found.items()}
    return turn.model_copy(
        update={"skill": turn.skill or found.get("counselling"), "meta": turn.meta | flags}
    )
