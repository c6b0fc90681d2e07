"""Dialogues with one turn missing: taken out by length, or marked by the user."""

import logging
import re
from collections.abc import Sequence

from tactful.corpora.speakers import lead_speaker
from tactful.dialogue import Dialogue, Record, Turn
from tactful.errors import InputError

_MARK = re.compile(r"[\[{]\s*(gap|missing([ _](turn|part))?)\s*[\]}]\.?", re.IGNORECASE)

log = logging.getLogger(__name__)


class Gap(Record):
    id: str
    """The dialogue's id, a colon, and the turn's place from 1."""
    dialogue: str
    topic: str | None = None
    level: str | None = None
    """The listener's expertise, where the corpus gives it."""
    speaker: str
    before: list[Turn]
    after: list[Turn]
    original: str | None = None
    """The turn that was removed. A marked gap has none."""


def is_marked(turn: Turn) -> bool:
    return bool(_MARK.fullmatch(turn.text.strip()))


def find_gaps(dialogues: Sequence[Dialogue], role: str | None, min_words: int, window: int) -> list[Gap]:
    """The marked turns if there are any, and otherwise each of `role`'s turns of more than `min_words`."""
    places = [(dialogue, at) for dialogue in dialogues for at in range(len(dialogue.turns))]
    if inside := [(each, at) for each, at in places if _inside(each.turns[at])]:
        log.warning(
            "%d marks inside a turn are read as text; the first: %s, turn %d. A gap is a whole turn.",
            len(inside),
            inside[0][0].id,
            inside[0][1] + 1,
        )
    chosen = [(dialogue, at) for dialogue, at in places if is_marked(dialogue.turns[at])]
    if not chosen:
        speaker = lead_speaker(dialogues, role)
        chosen = [
            (dialogue, at)
            for dialogue, at in places
            if dialogue.turns[at].speaker == speaker and len(dialogue.turns[at].text.split()) > min_words
        ]
        if not chosen:
            raise InputError(
                f"No turn by '{speaker}' has more than {min_words} words, and none is marked [gap]. "
                "Lower --min-words, name another --role, or write [gap] as a turn's text."
            )
    return [gap_at(dialogue, at, window) for dialogue, at in chosen]


def gap_at(dialogue: Dialogue, at: int, window: int) -> Gap:
    def shown(turns: Sequence[Turn]) -> list[Turn]:
        return [Turn(speaker=turn.speaker, text=turn.text) for turn in turns if not is_marked(turn)]

    turn, level = dialogue.turns[at], dialogue.meta.get("level")
    return Gap(
        id=f"{dialogue.id}:{at + 1}",
        dialogue=dialogue.id,
        topic=dialogue.topic,
        level=str(level)[:100] if level else None,
        speaker=turn.speaker,
        before=shown(dialogue.turns[max(at - window, 0) : at]),
        after=shown(dialogue.turns[at + 1 : at + 1 + window]),
        original=None if is_marked(turn) else turn.text,
    )


def duplicates(dialogues: Sequence[Dialogue]) -> dict[str, str]:
    """For each dialogue that repeats an earlier one word for word, that one's id."""
    first: dict[tuple[str, ...], str] = {}
    firsts = {
        each.id: first.setdefault(tuple(" ".join(turn.text.split()) for turn in each.turns), each.id)
        for each in dialogues
    }
    return {id: earlier for id, earlier in firsts.items() if id != earlier}


def _inside(turn: Turn) -> bool:
    return bool(_MARK.search(turn.text)) and not is_marked(turn)
