"""Training the learned planner: which skill comes next, from the turns before it."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from tactful.corpora import load
from tactful.corpora.speakers import lead_speaker
from tactful.dialogue import Dialogue
from tactful.errors import InputError
from tactful.models.card import Card
from tactful.models.linear import tf_idf
from tactful.policies.learned import KIND, describe
from tactful.training.regression import Regression, check_labels, learn_idf
from tactful.training.saved import claim, origin, write_card

C = 0.3


def labelled_turns(dialogues: Sequence[Dialogue], speaker: str) -> list[tuple[Dialogue, int]]:
    """The place of each turn by `speaker` that has a skill and a turn before it."""
    return [
        (dialogue, at)
        for dialogue in dialogues
        for at, turn in enumerate(dialogue.turns)
        if at and turn.speaker == speaker and turn.skill
    ]


def train_planner(
    sources: Sequence[str | Path], out: str | Path, speaker: str | None = None, seed: int = 0
) -> Card:
    """Learn the skills of `speaker`, by default each corpus's most labelled one, and save them in `out`."""
    out, corpora = Path(out), [load(source) for source in sources]
    cases, groups, labels = [], [], []
    for source, dialogues in zip(sources, corpora, strict=True):
        agent = lead_speaker(dialogues, speaker)
        if not (places := labelled_turns(dialogues, agent)):
            raise InputError(
                f"No turn by '{agent}' in {source} has a skill and a turn before it. "
                "Give a labelled corpus, or name another --speaker."
            )
        for dialogue, at in places:
            cases.append((dialogue, at, agent))
            groups.append((source, dialogue.id))
            labels.append(dialogue.turns[at].skill or "")
    check_labels(labels, groups, "skill")
    with claim(out, KIND):
        idf = learn_idf((turn.text for each in corpora for dialogue in each for turn in dialogue.turns), 5)
        words = lru_cache(maxsize=256)(partial(tf_idf, idf=idf))
        features = (describe(dialogue.turns[:at], agent, words) for dialogue, at, agent in cases)
        linear, scores = Regression(features, labels, C).learn(groups, seed, idf)
        linear.save(out)
        card = Card(
            kind=KIND,
            origins=[origin(source, each) for source, each in zip(sources, corpora, strict=True)],
            details={"counts": dict(Counter(labels).most_common()), **scores},
        )
        write_card(out, card)
    return card
