"""Who leads a corpus's dialogues."""

from collections import Counter
from collections.abc import Iterable

from tactful.dialogue import Dialogue
from tactful.errors import InputError

_USUAL = (
    "supporter",
    "assistant",
    "bot",
    "system",
    "therapist",
    "counsellor",
    "counselor",
    "listener",
    "explainer",
    "tutor",
    "seller",
    "persuader",
    "fundraiser",
    "agent",
)


def lead_speaker(dialogues: Iterable[Dialogue], given: str | None = None) -> str:
    """The speaker with most skill labels, or else with a helper's name, or else the second to speak."""
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    speakers = {turn.speaker.casefold(): turn.speaker for turn in turns}
    if given:
        if given.casefold() not in speakers:
            raise InputError(
                f"No speaker is called '{given}'. The corpus has: {', '.join(list(speakers)[:15])}."
            )
        return speakers[given.casefold()]
    labelled = Counter(turn.speaker for turn in turns if turn.skill).most_common(1)
    named = [speakers[name] for name in _USUAL if name in speakers]
    return [*(speaker for speaker, _ in labelled), *named, *list(speakers.values())[:2][::-1], ""][0]
