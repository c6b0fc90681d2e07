"""The measures of replies. Each gives every case a row of totals, and its value is a function of their sums.

So corpus-level measures such as BLEU and SUCCESS get their intervals and tests in the same way as means.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.definitions import TRAITS, Task
from tactful.eval import overlap, similarity
from tactful.eval.intervals import Floats
from tactful.eval.significance import Statistic
from tactful.eval.tasks import prices, slots
from tactful.models.embeddings import embedder

Group = Literal["task", "overlap", "meaning", "rubric"]
Totals = dict[str, Floats]
"""For each measure, a row for each case. A row of zeros means that the measure does not apply."""


def _mean(sums: Floats) -> float:
    return sums[0] / sums[1]


@dataclass(frozen=True)
class Measure:
    name: str
    group: Group
    better: Literal["higher", "lower"] | None = "higher"
    spec: str = ".2f"
    statistic: Statistic = _mean


MEASURES = {
    "context_consistency": Measure("Consistency", "task"),
    "inform": Measure("INFORM", "task"),
    "success": Measure("SUCCESS", "task", "lower", statistic=lambda sums: slots.success(*sums[:2] / sums[2])),
    **{id: Measure(trait.name, "task", spec=".0%") for id, trait in TRAITS.items()},
    "barstr": Measure("BarStr", "task"),
    "priced": Measure("Names a price", "task", None, ".0%"),
    "words": Measure("Words", "task", None, ".0f"),
    **{
        f"bleu_{n}": Measure(
            f"BLEU-{n}", "overlap", spec=".3f", statistic=partial(overlap.bleu_from_counts, order=n)
        )
        for n in range(1, overlap.MAX_ORDER + 1)
    },
    "meteor": Measure("METEOR", "overlap", spec=".3f"),
    "rouge_l": Measure("ROUGE-L", "overlap", spec=".3f"),
    "bertscore": Measure("BERTScore", "meaning", spec=".3f"),
    "embedding_average": Measure("Embedding average", "meaning", spec=".3f"),
    "vector_extrema": Measure("Vector extrema", "meaning", spec=".3f"),
    "greedy_matching": Measure("Greedy matching", "meaning", spec=".3f"),
}


def measure(id: str) -> Measure:
    """A measure by its id. A rubric's criteria are `rubric_<name>`."""
    return MEASURES.get(id) or Measure(
        id.removeprefix("rubric_").replace("non_", "non-").replace("_", " ").capitalize(), "rubric"
    )


def averaged(values: Iterable[float | None]) -> Floats:
    """The rows for a mean of the values that are not missing."""
    return np.array([(0, 0) if value is None else (value, 1) for value in values], dtype=float)


def of_replies(task: Task, cases: Sequence[Case], replies: Sequence[str]) -> Totals:
    """The measures that need no reference, and so apply to people's replies too."""
    pairs = list(zip(cases, replies, strict=True))
    totals = {"words": averaged(len(reply.split()) for reply in replies)}
    if "inform" in task.measures:
        totals["inform"] = averaged(
            slots.inform(reply, case.said.meta.get("slots", {}), case.said.meta.get("new_slots", ()))
            for case, reply in pairs
        )
    if "barstr" in task.measures:
        listed = [case.dialogue.meta.get("price") for case in cases]
        known = [isinstance(price, int | float) and price > 0 for price in listed]
        strengths = [
            prices.bargain_strength(case.history, reply, case.dialogue.meta["price"], task.agent)
            if has
            else None
            for (case, reply), has in zip(pairs, known, strict=True)
        ]
        totals["barstr"] = averaged(strengths)
        totals["priced"] = averaged(
            (strength is not None) if has else None for strength, has in zip(strengths, known, strict=True)
        )
    return totals


def against_references(
    task: Task, cases: Sequence[Case], replies: Sequence[str], encoder: similarity.Encoder | None
) -> Totals:
    references = [case.reference.text for case in cases]
    pairs = list(zip(replies, references, strict=True))
    counts = np.array([overlap.bleu_counts(*pair) for pair in pairs], dtype=float)
    totals = {f"bleu_{n}": counts for n in range(1, overlap.MAX_ORDER + 1)}
    totals["meteor"] = averaged(overlap.meteor(*pair, synonyms=overlap.has_wordnet()) for pair in pairs)
    totals["rouge_l"] = averaged(overlap.rouge_l(*pair) for pair in pairs)
    if encoder:
        totals |= {id: averaged(values) for id, values in encoder.compare(replies, references).items()}
    if "success" in task.measures:
        gaps = [len(slots.entities(reply)) - len(slots.entities(reference)) for reply, reference in pairs]
        totals["success"] = np.array([(abs(gap), gap, 1) for gap in gaps], dtype=float)
    return totals


def consistency(reworded: Sequence[Sequence[str]]) -> Floats:
    """From each case's replies to its rewordings. An empty reply agrees with nothing, not even another."""
    texts = [text for replies in reworded for text in replies]
    vectors = embedder().embed(texts) * np.array([[bool(text)] for text in texts])
    return averaged(map(similarity.consistency, np.split(vectors, len(reworded))))
