"""Similarity and repetition

How alike utterances and dialogues are: sections 5.2.1 and 5.2.2 of the thesis. A mean over all pairs is
exact, and comes from the sum of the vectors, so its cost is linear.
"""

import logging
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from tactful.dialogue import Dialogue, Record
from tactful.eval import charts
from tactful.eval.findings import Chart, Findings
from tactful.eval.intervals import Estimate, Z, ratio, relative
from tactful.eval.study import Study
from tactful.eval.tables import Table
from tactful.eval.tfidf import tfidf
from tactful.models.embeddings import Vectors

ORDER = 40
MIN_CHARACTERS = 60
NEAR = 0.9
REFERENCE = 100
"""Of the reference, this many dialogues are embedded, or as many as the corpus has if that is more."""
PAIRED = 500
"""The dialogues whose pairs make the histogram."""
EXAMPLES = 5

log = logging.getLogger(__name__)


class Repeat(Record):
    dialogue: str
    earlier: str
    later: str
    cosine: float


def by_default(study: Study) -> bool:
    if not (installed := all(map(find_spec, ["sentence_transformers", "nltk"]))):
        log.info("Similarity and topics are left out, since they need the 'eval' extra.")
    return installed


async def measure(study: Study, findings: Findings) -> None:
    size = max(REFERENCE, len(study.corpora[0].dialogues))
    samples = [corpus.sample(size, study.seed) for corpus in study.corpora]
    vectors = [corpus.vectors(sample) for corpus, sample in zip(study.corpora, samples, strict=True)]
    findings.keep("embedded_dialogues", [len(sample) for sample in samples])
    findings.notes.append(f"Embeddings: {study.corpora[0].embedder.name}.")
    if size < len(study.corpora[-1].dialogues):
        findings.notes.append(f"{size:,} random dialogues of the reference were embedded.")

    alike = [
        _mean_cosine(np.array([v.sum(0, float) for v in each]), [len(v) for v in each]) for each in vectors
    ]
    findings.add("utterances", "Mean utterance similarity", alike, "lower", headline=True)
    if len(alike) == 2:
        findings.add("relative", "  relative to the reference", [relative(*alike)], "lower", ".2f", True)
    _near_duplicates(study, findings, samples, vectors)
    _dialogues(study, findings)


def _mean_cosine(sums: Any, sizes: Sequence[int]) -> Estimate | None:
    """Over all pairs of unit vectors, given their sum and number in each dialogue. `sums` may be sparse.

    Resampling would pair dialogues with their own copies, so the interval is a jackknife by dialogue.
    """
    total, n = np.asarray(sums.sum(axis=0)).ravel(), sum(sizes)
    if n < 2:
        return None
    value, left = (total @ total - n) / (n * (n - 1)), n - np.asarray(sizes)
    if left.min() < 2:
        return Estimate(value=value, n=len(sizes))
    own = np.asarray((sums**2 if isinstance(sums, np.ndarray) else sums.power(2)).sum(axis=1)).ravel()
    without = (total @ total - 2 * (sums @ total) + own - left) / (left * (left - 1))
    margin = Z * np.sqrt((len(sizes) - 1) * without.var())
    return Estimate(value=value, low=value - margin, high=value + margin, n=len(sizes))


def _repeats(dialogue: Dialogue, vectors: Vectors) -> list[Repeat | None]:
    """For each turn that is long enough, the same speaker's earlier turn that it nearly repeats."""
    speakers = np.array([turn.speaker for turn in dialogue.turns])
    found: list[Repeat | None] = []
    for at, turn in enumerate(dialogue.turns):
        if len(turn.text) >= MIN_CHARACTERS:
            cosines = (vectors[:at] @ vectors[at]) * (speakers[:at] == turn.speaker)
            if cosines.max(initial=0) < NEAR:
                found.append(None)
                continue
            earlier = dialogue.turns[cosines.argmax()].text
            found.append(Repeat(dialogue=dialogue.id, earlier=earlier, later=turn.text, cosine=cosines.max()))
    return found


def _near_duplicates(
    study: Study, findings: Findings, samples: list[list[Dialogue]], vectors: list[list[Vectors]]
) -> None:
    rates, examples = [], []
    for sample, rows in zip(samples, vectors, strict=True):
        found = list(map(_repeats, sample, rows))
        rates.append(ratio([sum(map(bool, each)) for each in found], list(map(len, found)), study.seed))
        repeats = [repeat for each in found for repeat in each if repeat]
        examples.append(sorted(repeats, key=lambda repeat: -repeat.cosine)[:EXAMPLES])
    findings.add("near_duplicates", "Near-duplicate turns", rates, "lower", ".1%", True)
    findings.keep("near_duplicate_examples", examples)
    findings.notes.append(
        f"Near-duplicates are a share of the turns of {MIN_CHARACTERS} characters or more: those with a "
        f"cosine of {NEAR} or more to the same speaker's earlier turn."
    )
    if cells := [(each.dialogue, each.earlier, each.later, each.cosine) for each in examples[0]]:
        columns = ["Dialogue", "Earlier", "Later", "Cosine"]
        findings.tables.append(Table(f"Near-duplicates in {findings.names[0]}", columns, cells))


def _dialogues(study: Study, findings: Findings) -> None:
    matrices = tfidf([corpus.dialogues for corpus in study.corpora])
    alike = [_mean_cosine(rows, [1] * rows.shape[0]) for rows in matrices]
    findings.add("dialogues", "Mean TF-IDF similarity of dialogues", alike, "lower")
    series = {}
    for name, rows in zip(findings.names, matrices, strict=True):
        some = rows[np.random.default_rng(study.seed).permutation(rows.shape[0])[:PAIRED]]
        if some.shape[0] > 1:
            series[name] = (some @ some.T).toarray()[np.triu_indices(some.shape[0], 1)]
    if series:
        draw = partial(charts.histograms, series=series, label="TF-IDF cosine")
        findings.charts.append(Chart("How alike pairs of dialogues are. Further left is more varied.", draw))
