"""What is stored about one turn's refinement."""

from typing import Literal

from tactful.dialogue import Record
from tactful.eval.quality.critic import Weakness
from tactful.eval.quality.suite import Scores

Stop = Literal["budget", "no_weakness", "no_gain"]


class Version(Record):
    text: str | None
    """None for a round that gave nothing usable."""
    feedback: list[Weakness] = []
    """What the model was asked to mend."""
    scores: Scores = {}
    score: float | None = None
    """The mean normalised gap. Higher is better."""


class Refinement(Record):
    format_version: Literal[1] = 1
    versions: list[Version]
    """The draft, then one for each round."""
    best: int
    """Which version was kept."""
    stop: Stop

    @property
    def kept(self) -> Version:
        return self.versions[self.best]
