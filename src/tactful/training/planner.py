"""Training the learned planner: which skill comes next, from the turns before it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path

from tactful.dialogue import Dialogue
from tactful.models.card import Card
from tactful.models.linear import tf_idf
from tactful.policies.learned import KIND, describe
from tactful.training.cases import planning_cases
from tactful.training.regression import Regression, check_labels, learn_idf
from tactful.training.saved import claim, origin, write_card


def train_planner(
    corpora: Mapping[str, Sequence[Dialogue]], out: str | Path, speaker: str | None = None, seed: int = 0
) -> Card:
    """Learn the skills of `speaker`, by default each corpus's most labelled one. `corpora` go by name."""
    out = Path(out)
    cases = [case for name, each in corpora.items() for case in planning_cases(each, speaker, name)]
    labels, groups = [case.skill for case in cases], [id(case.dialogue) for case in cases]
    check_labels(labels, groups, "skill")
    with claim(out, KIND):
        texts = (turn.text for each in corpora.values() for dialogue in each for turn in dialogue.turns)
        idf = learn_idf(texts, min_texts=5)
        words = lru_cache(maxsize=256)(partial(tf_idf, idf=idf))
        features = (describe(case.before, case.speaker, words) for case in cases)
        linear, scores = Regression(features, labels, c=0.3).learn(groups, seed, idf)
        linear.save(out)
        card = Card(
            kind=KIND,
            origins=[origin(name, each) for name, each in corpora.items()],
            details={"counts": dict(Counter(labels).most_common()), **scores},
        )
        write_card(out, card)
    return card
