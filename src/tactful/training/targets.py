"""Which turns of a corpus are annotated, learned from or predicted."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from tactful.corpora.files import key
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError

T = TypeVar("T")

MIN_TURNS = 4
"""In a sub-dialogue, with its target. Earlier turns are mostly greetings."""


class Target(NamedTuple):
    """The last turn of a sub-dialogue."""

    dialogue: Dialogue
    at: int

    @property
    def turn(self) -> Turn:
        return self.dialogue.turns[self.at]

    @property
    def id(self) -> str:
        return f"{self.dialogue.id}:{self.at + 1}"

    @property
    def source(self) -> str:
        """The whole dialogue's id, which the sub-dialogues cut from it share."""
        return str(self.dialogue.meta.get("cut_from", self.dialogue.id))

    @property
    def skill(self) -> str:
        return key(self.turn.skill or "")

    @property
    def skills(self) -> list[str]:
        """The published dataset can give a turn several."""
        return [self.skill, *self.turn.meta.get("skills", ())]

    @property
    def explanation(self) -> str:
        return str(self.turn.meta.get("explanation") or "").strip()


def cut(dialogues: Sequence[Dialogue], speaker: str | None = None) -> list[Target]:
    """One side's turns from the fourth on: those with a skill, or else the second speaker's replies."""
    targets = [Target(each, at) for each in _kept(dialogues) for at in _side(each, speaker)]
    targets = [target for target in targets if target.at + 1 >= MIN_TURNS and target.turn.text.strip()]
    if not targets:
        whose = f" and ends with a turn by {speaker!r}" if speaker else ""
        raise InputError(f"The corpus has no sub-dialogue that has {MIN_TURNS} or more turns{whose}.")
    return targets


def _kept(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    return [each for each in dialogues if not each.meta.get("filtered_out")]


def _side(dialogue: Dialogue, speaker: str | None) -> list[int]:
    turns = dialogue.turns

    def where(test: Callable[[Turn], object]) -> list[int]:
        return [at for at, turn in enumerate(turns) if test(turn)]

    last = [len(turns) - 1] if dialogue.meta.get("ends_with_target") else []
    if speaker:
        return [at for at in where(lambda turn: key(turn.speaker) == key(speaker)) if at in last or not last]
    if last:
        return last
    second = next((turn.speaker for turn in turns if turn.speaker != turns[0].speaker), None)
    replies = [at for at in where(lambda turn: turn.speaker == second) if turns[at - 1].speaker != second]
    return where(lambda turn: turn.skill) or replies


def explained(dialogues: Sequence[Dialogue]) -> list[Target]:
    """The turns that have both a skill and an explanation."""
    targets = (Target(each, at) for each in _kept(dialogues) for at in range(1, len(each.turns)))
    return [target for target in targets if target.skill and target.explanation]


def sample(items: Sequence[T], count: int | None, seed: int) -> list[T]:
    """In a seeded order, so that a larger sample begins with the smaller one."""
    return random.Random(seed).sample(items, len(items))[:count]
