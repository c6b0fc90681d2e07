"""The turns whose skill a planner is trained, or scored, to foresee."""

from collections.abc import Sequence
from typing import NamedTuple

from tactful.corpora.speakers import lead_speaker
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError


class Case(NamedTuple):
    dialogue: Dialogue
    at: int
    speaker: str
    skill: str

    @property
    def before(self) -> list[Turn]:
        """All that a planner may see."""
        return self.dialogue.turns[: self.at]


def planning_cases(dialogues: Sequence[Dialogue], speaker: str | None, name: str) -> list[Case]:
    """Each turn by `speaker`, or else by the most labelled one, that has a skill and a turn before it."""
    agent = lead_speaker(dialogues, speaker)
    cases = [
        Case(dialogue, at, agent, turn.skill)
        for dialogue in dialogues
        for at, turn in enumerate(dialogue.turns)
        if at and turn.speaker == agent and turn.skill
    ]
    if not cases:
        raise InputError(
            f"No turn by '{agent}' in {name} has a skill and a turn before it. "
            "Give a labelled corpus, another --speaker, or a table's --column skill=NAME."
        )
    return cases
