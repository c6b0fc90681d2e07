"""Reference statistics, fitted on a sample of a corpus's turns."""

import random
from collections.abc import Sequence
from pathlib import Path

from tactful.corpora.speakers import lead_speaker
from tactful.dialogue import Dialogue
from tactful.errors import InputError
from tactful.eval.judges import judge_all
from tactful.eval.metric import Utterance
from tactful.eval.quality.reference import Reference
from tactful.eval.quality.suite import Suite


def check_target(out: Path) -> None:
    """Only an earlier reference is overwritten."""
    try:
        if out.exists():
            Reference.read(out)
    except InputError:
        raise InputError(f"{out} exists and is not a reference. Name another file with --out.") from None


def sample_turns(
    dialogues: Sequence[Dialogue], role: str | None, min_words: int, count: int, seed: int
) -> list[Utterance]:
    speaker = lead_speaker(dialogues, role)
    places = [
        (number, at)
        for number, dialogue in enumerate(dialogues)
        for at, turn in enumerate(dialogue.turns)
        if turn.speaker == speaker and len(turn.text.split()) > min_words
    ]
    if len(places) < 2:
        raise InputError(f"'{speaker}' has fewer than two turns of more than {min_words} words to fit on.")
    chosen = [
        (dialogues[number], at)
        for number, at in sorted(random.Random(seed).sample(places, min(count, len(places))))
    ]
    return [Utterance(each.turns[at], each.turns[:at], each.topic) for each, at in chosen]


async def fit_reference(turns: Sequence[Utterance], suite: Suite, corpus: str, concurrency: int) -> Reference:
    scorer = await suite.scorer()
    reference = Reference.fit(await judge_all(suite.scores, turns, concurrency, "Scoring"), corpus, scorer)
    if not reference.measures:
        raise InputError(f"No metric varies over these {len(turns):,} turns, so there is nothing to fit.")
    return reference
