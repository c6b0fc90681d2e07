"""A trained classifier as a metric."""

from collections.abc import Sequence
from dataclasses import dataclass

from tactful.errors import InputError
from tactful.eval.metric import Better, Utterance
from tactful.models.classifier import Classifier


@dataclass(frozen=True)
class LabelMetric:
    """The probability that an utterance has `label`."""

    classifier: Classifier
    label: str
    better: Better = "higher"

    def __post_init__(self) -> None:
        if self.label not in self.classifier.labels:
            raise InputError(
                f"The classifier {self.classifier.name} has no label '{self.label}'. "
                f"It has: {', '.join(self.classifier.labels)}."
            )

    @property
    def name(self) -> str:
        return f"{self.classifier.name}:{self.label}"

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        rows = await self.classifier.aprobabilities([utterance.text for utterance in utterances])
        return rows[:, self.classifier.labels.index(self.label)].tolist()

    def advice(self, value: float, target: float) -> str:
        more = value < target if self.better == "closer" else self.better == "higher"
        quality = f"{self.classifier.target}: {self.label}".replace("_", " ")
        return f"Make it {'more' if more else 'less'} like a message that a reader would label '{quality}'."
