"""ESConv (Liu et al. 2021): the original `ESConv.json`, the standard splits, and the Hub's rows."""

import json
from collections.abc import Iterator
from typing import Any

from tactful.corpora.files import key
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn

LABELS = {
    "question": "Question",
    "restatement": "Restatement or Paraphrasing",
    "reflection": "Reflection of feelings",
    "affirmation": "Affirmation and Reassurance",
    "suggestion": "Providing Suggestions",
    "information": "Information",
    "self_disclosure": "Self-disclosure",
    "other": "Others",
}
"""ESConv's name for each skill. It calls them strategies."""
STRATEGIES = {
    "question": "exploration",
    "restatement": "exploration",
    "reflection": "comforting",
    "affirmation": "comforting",
    "suggestion": "action",
    "information": "action",
}
_SKILLS = {key(label): skill for skill, label in LABELS.items()} | {"questions": "question"}
_SPEAKERS = {"usr": "seeker", "speaker": "seeker", "sys": "supporter", "listener": "supporter"}


def skill_of(label: str | None) -> str | None:
    """The skill's id for any spelling of an ESConv label. Another label is only normalised."""
    return _SKILLS.get(key(label), key(label)) or None if label else None


def recognises(source: Source) -> bool:
    try:
        record = _record(source.first)
    except ValueError:
        return False
    return "situation" in record and isinstance(record.get("dialog"), list)


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = _record(value)
            yield Dialogue(
                id=str(record.pop("id", None) or source.id(number)),
                framework="support",
                topic=(record.pop("situation", None) or "").strip() or None,
                end_reason=record.pop("end_reason", None),
                turns=[_turn(keyed(turn)) for turn in record.pop("dialog")],
                meta=record,
            )


def _record(value: dict[str, Any]) -> dict[str, Any]:
    """The Hub holds each dialogue as JSON in a `text` column."""
    wrapped = list(value) == ["text"] and str(value["text"]).startswith("{")
    return keyed(json.loads(value["text"]) if wrapped else value)


def _turn(turn: dict[str, Any]) -> Turn:
    notes = keyed(turn.get("annotation") or {})
    skill = skill_of(notes.pop("strategy", None) or turn.get("strategy"))
    speaker = turn["speaker"].strip().lower()
    return Turn(
        speaker=_SPEAKERS.get(speaker, speaker),
        text=turn["content" if "content" in turn else "text"].strip(),
        skill=skill,
        strategy=STRATEGIES.get(skill or ""),
        decisions=[],  # copying the default would take a third of the time
        meta={name: note for name, note in notes.items() if note is not None},
    )
