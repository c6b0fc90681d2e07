"""One dialogue a record, in the layout of `ESConv.json`."""

from collections.abc import Iterator
from typing import Any

from tactful.corpora.exporters import Style
from tactful.corpora.formats.esconv import LABELS
from tactful.dialogue import Dialogue, Turn

SUFFIX = ".jsonl"


def rows(dialogue: Dialogue, style: Style) -> Iterator[dict[str, Any]]:
    own = {
        "id": dialogue.id,
        "situation": dialogue.topic or "",
        "end_reason": dialogue.end_reason,
        "dialog": [_turn(turn, style) for turn in dialogue.turns],
    }
    yield dialogue.meta | own


def _turn(turn: Turn, style: Style) -> dict[str, Any]:
    notes = {"strategy": LABELS.get(turn.skill or "", turn.skill), "feedback": turn.meta.get("feedback")}
    return {
        "speaker": "supporter" if turn.speaker == style.assistant else "seeker",
        "annotation": {name: note for name, note in notes.items() if note is not None},
        "content": turn.text,
    }
