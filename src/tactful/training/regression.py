"""Fitting `models.linear.Linear` with scikit-learn, for classifiers and planners alike."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactful.corpora.tables import listed
from tactful.errors import InputError
from tactful.eval.labels import score_labels
from tactful.extras import needs
from tactful.models.embeddings import Vectors
from tactful.models.linear import Features, Floats, Linear, terms
from tactful.runs import progress_bar

with needs("train", "Training"):
    from scipy import sparse
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

FOLDS = 5
MAX_LABELS = 200
MAX_TERMS = 10_000


def check_labels(labels: Sequence[str], groups: Sequence[Hashable], what: str) -> None:
    """Refuses data from which nothing can be learned, before any slow work."""
    counts = Counter(labels)
    if len(counts) < 2:
        raise InputError(f"Training needs at least two values of '{what}'; found {listed(counts) or 'none'}.")
    if len(counts) > MAX_LABELS:
        raise InputError(
            f"'{what}' has {len(counts):,} different values; the limit is {MAX_LABELS}. Is it a label?"
        )
    if len(set(groups)) < FOLDS:
        raise InputError(
            f"Training needs labels from at least {FOLDS} dialogues or different texts, so that some can be "
            f"held out; found {len(set(groups))}."
        )


def learn_idf(texts: Iterable[str], min_texts: int) -> dict[str, float]:
    """The commonest terms of those that occur in at least `min_texts` texts."""
    vectorizer = TfidfVectorizer(analyzer=terms, min_df=min_texts, max_features=MAX_TERMS)
    try:
        vectorizer.fit(texts)
    except ValueError:  # no term is that common
        return {}
    return dict(zip(vectorizer.get_feature_names_out(), vectorizer.idf_.round(4).tolist(), strict=True))


def deal_folds(groups: Sequence[Hashable], seed: int) -> NDArray[np.int64]:
    """A fold for each example, the same for all of a group."""
    distinct = list(dict.fromkeys(groups))
    random.Random(seed).shuffle(distinct)
    fold = {group: at % FOLDS for at, group in enumerate(distinct)}
    return np.array([fold[group] for group in groups])


class Regression:
    """One table of examples, fitted whole or in parts."""

    def __init__(
        self, features: Iterable[Features], labels: Sequence[str], c: float, vectors: Vectors | None = None
    ) -> None:
        self._labels = sorted(set(labels))
        self._truth = np.searchsorted(self._labels, labels)
        self._c = c
        self._names = DictVectorizer(dtype=np.float32)
        blocks = [self._names.fit_transform(features), *([] if vectors is None else [vectors])]
        self._table = sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
        self._table.indices = self._table.indices.astype(np.int32)

    def learn(
        self, groups: Sequence[Hashable], seed: int, idf: dict[str, float], embeddings: str | None = None
    ) -> tuple[Linear, dict[str, Any]]:
        """The model of all the examples, and for its card, the scores of models that each lacked one fold."""
        folds, logits = deal_folds(groups, seed), np.zeros((len(self._truth), len(self._labels)))
        with progress_bar(FOLDS + 1, "fits") as advance:
            for fold in range(FOLDS):
                weights, intercepts = self._fit(folds != fold)
                logits[folds == fold] = self._table[folds == fold] @ weights + intercepts
                advance()
            weights, intercepts = self._fit(folds >= 0)
            advance()
        offsets = matching_offsets(logits, self._truth)
        rows, names = weights.round(4).tolist(), self._names.feature_names_
        linear = Linear(
            labels=self._labels,
            intercepts=intercepts.round(4).tolist(),
            offsets=offsets.round(4).tolist(),
            weights=dict(zip(names, rows, strict=False)),
            idf=idf,
            embeddings=embeddings,
            embedding_weights=rows[len(names) :],
        )
        labels = np.array(self._labels)
        scores = score_labels(
            labels[self._truth].tolist(), labels[(logits + offsets).argmax(axis=1)].tolist()
        )
        majority = np.bincount(self._truth).max() / len(self._truth)
        return linear, {"seed": seed, "held_out": scores.model_dump(), "majority_accuracy": float(majority)}

    def _fit(self, used: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Weights and intercepts for every label. One that these examples lack is never predicted."""
        seen = np.unique(self._truth[used])
        weights = np.zeros((self._table.shape[1], len(self._labels)))
        intercepts = np.full(len(self._labels), -1000.0)
        intercepts[seen] = 0
        if len(seen) > 1:
            model = LogisticRegression(C=self._c, max_iter=1000, tol=2e-4)
            model.fit(self._table[used], self._truth[used])
            fitted = seen[1:] if len(seen) == 2 else seen  # of two labels, scikit-learn weighs the second
            weights[:, fitted], intercepts[fitted] = model.coef_.T, model.intercept_
        return weights, intercepts


def matching_offsets(logits: Floats, truth: NDArray[np.int64]) -> Floats:
    """What to add to each label's logit so that it is predicted about as often as it is true.

    The likeliest label is nearly always a common one, so a plain model neglects the rare labels. Where the
    predicted and true counts are equal, each label's precision equals its recall and preference bias is zero.
    """
    size, steps = logits.shape[1], 200
    true, offsets = np.bincount(truth, minlength=size), np.zeros(size)
    for step in range(steps):
        predicted = np.bincount((logits + offsets).argmax(axis=1), minlength=size)
        # Five more on each side keep a label with a handful of examples from drifting far.
        offsets += 0.15 * (1 - step / steps) * np.log((true + 5) / (predicted + 5))
    return offsets - offsets.mean()
