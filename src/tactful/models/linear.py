"""Logistic regression over named features, as one JSON file. Using it takes only NumPy."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from tactful.errors import InputError

WEIGHTS = "weights.json"

Features = Mapping[str, float]
Floats = NDArray[np.float64]

# Chinese, Japanese and Thai put no spaces between words, so each of their characters is a token.
_TOKEN = re.compile(r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+|\S")


def terms(text: str) -> list[str]:
    """Words and punctuation marks, singly and in pairs."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    return tokens + [f"{first} {second}" for first, second in pairwise(tokens)]


def tf_idf(text: str, idf: Mapping[str, float]) -> dict[str, float]:
    """scikit-learn's sublinear TF-IDF, which apps can then use without installing it."""
    counts = Counter(term for term in terms(text) if term in idf)
    weights = {term: (1 + math.log(count)) * idf[term] for term, count in counts.items()}
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class Linear(BaseModel):
    """Each list of weights has one for each label."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    labels: list[str]
    intercepts: list[float]
    offsets: list[float] = []
    """Added to the logits before the likeliest label is taken, so that rare labels get their share."""
    weights: dict[str, list[float]]
    idf: dict[str, float]
    embeddings: str | None = None
    """The model whose vectors `embedding_weights` apply to."""
    embedding_weights: list[list[float]] = []

    @model_validator(mode="after")
    def _one_weight_a_label(self) -> Self:
        rows = [self.intercepts, self.offsets or self.labels, *self.weights.values(), *self.embedding_weights]
        if not self.labels or any(len(row) != len(self.labels) for row in rows):
            raise ValueError("the weights do not match the labels")
        return self

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        path = Path(folder) / WEIGHTS
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(
                f"{path} is missing or damaged. Copy the folder again, or train again."
            ) from error

    def save(self, folder: Path) -> None:
        draft = folder / f"{WEIGHTS}.tmp"
        draft.write_text(self.model_dump_json(), encoding="utf-8")
        draft.replace(folder / WEIGHTS)

    @cached_property
    def _embedding_matrix(self) -> Floats:
        return np.array(self.embedding_weights)

    def balanced(self, logits: Floats) -> Floats:
        return logits + np.array(self.offsets or 0.0)

    def logits(self, features: Features, vector: NDArray[np.float32] | None = None) -> Floats:
        known = [name for name in features if name in self.weights]
        rows = np.array([self.intercepts, *(self.weights[name] for name in known)])
        total = np.array([1.0, *(features[name] for name in known)]) @ rows
        if vector is None:
            return total
        if len(vector) != len(self.embedding_weights):
            raise InputError(
                f"{self.embeddings} is no longer the model that this was trained with. Train again."
            )
        return total + vector @ self._embedding_matrix
