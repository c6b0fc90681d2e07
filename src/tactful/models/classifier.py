"""The one trained text classifier behind every "does this utterance show X" measure."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from tactful.models.card import Card, read_card
from tactful.models.embeddings import embedder
from tactful.models.linear import Floats, Linear, softmax, tf_idf

KIND = "classifier"


class Classifier:
    """What `tactful train classifier` saved. It may be called from any thread."""

    def __init__(self, name: str, card: Card, linear: Linear) -> None:
        self.name = name
        self.card = card
        self.labels = linear.labels
        self._linear = linear

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        return cls(Path(folder).resolve().name, read_card(folder, KIND), Linear.load(folder))

    @property
    def target(self) -> str:
        """The label that it learned: `skill`, `strategy`, or a column's name."""
        return self.card.details["label"]

    @property
    def accuracy(self) -> float:
        """On utterances held out from training."""
        return self.card.details["held_out"]["accuracy"]

    @property
    def provenance(self) -> str:
        """A sentence to show beside its figures."""
        sources = ", ".join(origin.source for origin in self.card.origins)
        return (
            f"The classifier {self.name} has {self.accuracy:.1%} held-out accuracy. It learned from "
            f"{sources}, and flatters any turns from there."
        )

    def recall(self, label: str) -> float | None:
        """The share of held-out utterances with `label` that it recognised."""
        return self.card.details["held_out"]["labels"].get(label, {}).get("recall")

    def probabilities(
        self, texts: Sequence[str], on_progress: Callable[[int, int], None] | None = None
    ) -> Floats:
        """A row for each text, in the order of `labels`."""
        linear = self._linear
        name = linear.embeddings
        vectors = list(embedder(name).embed(texts, on_progress)) if name else [None] * len(texts)
        logits = [linear.logits(tf_idf(text, linear.idf), v) for text, v in zip(texts, vectors, strict=True)]
        return softmax(linear.balanced(np.reshape(logits, (len(texts), len(self.labels)))))

    def predict(
        self, texts: Sequence[str], on_progress: Callable[[int, int], None] | None = None
    ) -> list[str]:
        return [self.labels[at] for at in self.probabilities(texts, on_progress).argmax(axis=1)]

    async def aprobabilities(self, texts: Sequence[str]) -> Floats:
        return await asyncio.to_thread(self.probabilities, texts)

    async def apredict(self, texts: Sequence[str]) -> list[str]:
        return await asyncio.to_thread(self.predict, texts)
