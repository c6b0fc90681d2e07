"""One row for each utterance. It holds everything, so it reads back as the same dialogues."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from tactful.corpora.exporters import Style
from tactful.dialogue import Dialogue

SUFFIX = ".csv"


def rows(dialogue: Dialogue, style: Style) -> Iterator[dict[str, Any]]:
    for number, turn in enumerate(dialogue.turns, 1):
        yield {
            "dialogue_id": dialogue.id,
            "turn": number,
            "speaker": turn.speaker,
            "text": turn.text,
            "strategy": turn.strategy or "",
            "skill": turn.skill or "",
            "topic": dialogue.topic or "",
            "framework": dialogue.framework or "",
            "end_reason": dialogue.end_reason or "",
            # Never empty, so that a loader gives each column the same type in every split.
            "decisions": to_json(turn.decisions, exclude_none=True).decode(),
            "turn_meta": to_json(turn.meta).decode(),
            "dialogue_meta": to_json(dialogue.meta if number == 1 else {}).decode(),
        }
