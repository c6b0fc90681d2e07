"""Predicted labels against true ones: accuracy, F1, preference bias and the confusion matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tactful.dialogue import Record
from tactful.eval.tables import Cell, Table


class LabelScore(Record):
    n: int
    """How often it is the true label."""
    predicted: int
    recall: float | None
    """None for a label that is never the true one."""
    f1: float


class Scores(Record):
    n: int
    accuracy: float
    macro_f1: float
    weighted_f1: float
    bias: float
    labels: dict[str, LabelScore]
    confusion: list[list[int]]
    """Rows are true labels and columns predicted ones, both in the order of `labels`."""


def confusion(gold: Sequence[str], predicted: Sequence[str], labels: Sequence[str]) -> NDArray[np.int64]:
    place = {label: at for at, label in enumerate(labels)}
    counts = np.zeros((len(labels), len(labels)), dtype=np.int64)
    for true, guess in zip(gold, predicted, strict=True):
        counts[place[true], place[guess]] += 1
    return counts


def f1_by_label(counts: NDArray[Any]) -> NDArray[np.float64]:
    """From a confusion matrix, so that a bootstrap can add up one matrix for each dialogue."""
    return 2 * np.diag(counts) / np.maximum(counts.sum(axis=0) + counts.sum(axis=1), 1)


def macro_f1(counts: NDArray[Any]) -> float:
    """The mean over the labels that occur, as true or as predicted."""
    return float(f1_by_label(counts)[counts.sum(axis=0) + counts.sum(axis=1) > 0].mean())


def preference_bias(counts: ArrayLike) -> float:
    """The spread of Bradley-Terry preferences for the labels (Kang et al., ACL 2024).

    `counts[i][j]` is how often true label `i` was predicted as `j`. A label that is never the true one has no
    finite preference, and is left out.
    """
    matrix = np.asarray(counts, dtype=float)
    true = matrix.sum(axis=1) > 0
    matrix = matrix[true][:, true]
    preference = np.ones(len(matrix))
    for _ in range(20):
        for i in range(len(matrix)):
            pair = np.maximum(preference[i] + preference, 1e-100)
            if lost := (matrix[i] / pair).sum():
                preference[i] = (matrix[:, i] * preference / pair).sum() / lost
        preference /= preference.mean() or 1
    return float(preference.std())


def score_labels(gold: Sequence[str], predicted: Sequence[str], order: Sequence[str] = ()) -> Scores:
    """Labels appear in `order` first, then in alphabetical order."""
    present = {*gold, *predicted}
    labels = [label for label in dict.fromkeys([*order, *sorted(present)]) if label in present]
    counts = confusion(gold, predicted, labels)
    true, f1 = counts.sum(axis=1), f1_by_label(counts)
    return Scores(
        n=len(gold),
        accuracy=np.trace(counts) / len(gold),
        macro_f1=macro_f1(counts),
        weighted_f1=f1 @ true / len(gold),
        bias=preference_bias(counts),
        labels={
            label: LabelScore(
                n=true[i],
                predicted=counts[:, i].sum(),
                recall=counts[i, i] / true[i] if true[i] else None,
                f1=f1[i],
            )
            for i, label in enumerate(labels)
        },
        confusion=counts.tolist(),
    )


def label_table(title: str, scores: Scores) -> Table:
    rows: list[list[Cell]] = [
        [label, each.n, each.predicted, each.recall, each.f1] for label, each in scores.labels.items()
    ]
    return Table(title, ["Label", "True", "Predicted", "Recall", "F1"], rows)
