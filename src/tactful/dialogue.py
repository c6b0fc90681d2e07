"""The records that every part shares: a dialogue, its turns, and the decisions behind a turn."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, and tolerant of keys that it does not know."""

    model_config = ConfigDict(frozen=True)


class Decision(Record):
    """The answer to one "pick among these options" question."""

    question: str
    """What was decided: a feature's id, `strategy`, `skill`, ..."""
    choice: str
    method: str
    """How: `likelihood`, `voting`, `table`, ..."""
    probabilities: dict[str, float] = {}
    """Every option and its share."""
    votes: dict[str, int] = {}
    score: float | None = None
    """For a feature, the mean that was compared with its threshold."""
    explanation: str | None = None


class Turn(Record):
    """One utterance."""

    speaker: str
    text: str
    strategy: str | None = None
    skill: str | None = None
    decisions: list[Decision] = []
    meta: dict[str, Any] = {}
    """Labels and facts particular to one corpus or stage, as JSON values."""


class Dialogue(Record):
    """A whole conversation, generated or read from a corpus."""

    id: str
    framework: str | None = None
    topic: str | None = None
    end_reason: str | None = None
    """An ending rule's name, or `max_turns` when the cap ended it."""
    turns: list[Turn]
    meta: dict[str, Any] = {}
    """Facts particular to one corpus, as JSON values. A generated dialogue has `situation` and `brief`."""
