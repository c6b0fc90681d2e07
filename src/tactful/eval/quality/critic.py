"""Scores become normalised gaps, and the worst gaps become instructions."""

from collections.abc import Awaitable, Callable
from statistics import fmean

from tactful.dialogue import Record
from tactful.eval.metric import Better
from tactful.eval.quality.reference import BuiltIn, Reference
from tactful.eval.quality.settings import Refining
from tactful.eval.quality.suite import Scores, Suite
from tactful.models import Model
from tactful.policies.selectors import say_once

USUAL_METRICS: dict[BuiltIn, list[str]] = {"explanation": ["fed", "ixquisite"], "support": ["fed"]}


class Weakness(Record):
    measure: str
    gap: float | None
    """In standard deviations; None for a metric with nothing to compare with."""
    advice: str


def gap(value: float, target: float, sd: float, better: Better) -> float:
    """The paper's difference of standard scores, turned so that below zero is always worse."""
    difference = (value - target) / sd
    return {"higher": difference, "lower": -difference, "closer": -abs(difference)}[better]


class Critic:
    """The target is the human `original` where there is one, and otherwise the reference's mean.

    A metric that the reference lacks counts in its own units. With no target either, its advice is always
    given, unless it is to be `closer`, which then has no meaning.
    """

    def __init__(self, settings: Refining, scorer: Callable[[], Awaitable[Model]], kind: BuiltIn) -> None:
        self.settings = settings
        wanted = USUAL_METRICS[kind] if settings.metrics is None else settings.metrics
        self.suite = Suite(wanted, scorer, settings.fed)
        self.reference = (
            Reference.read(settings.reference) if settings.reference else Reference.built_in(kind)
        )

    async def start(self) -> None:
        """Opens the scorer, and warns if the reference is on another one's scale."""
        scorer = await self.suite.scorer()
        if scorer and scorer != self.reference.scorer:
            say_once(
                f"The reference from {self.reference.corpus} was not fitted with {scorer}, so FED's aspects "
                "may be ranked wrongly. Fit one with `tactful train reference` and set refining.reference."
            )

    def total(self, scores: Scores, draft: Scores, original: Scores) -> float:
        """The mean gap over the measures that apply to the draft, so no version gains by escaping one."""
        gaps = self._gaps(draft, original)
        gaps |= {name: each for name, each in self._gaps(scores, original).items() if name in gaps}
        return fmean(gaps.values()) if gaps else 0.0

    def weaknesses(self, scores: Scores, original: Scores) -> list[Weakness]:
        """The worst n, worst first. A missing measure is never one."""
        gaps, found = self._gaps(scores, original), []
        for metric in self.suite.metrics:
            value, target = scores.get(metric.name), self._target(metric.name, original)
            if value is None or metric.name not in gaps:
                continue
            if target is None:
                beyond = value + (1 if metric.better == "higher" else -1)
                found.append(Weakness(measure=metric.name, gap=None, advice=metric.advice(value, beyond)))
            elif gaps[metric.name] < -self.settings.tolerance:
                advice = metric.advice(value, target)
                found.append(Weakness(measure=metric.name, gap=round(gaps[metric.name], 4), advice=advice))
        return sorted(found, key=lambda each: (each.gap is not None, each.gap or 0))[: self.settings.worst]

    def _target(self, name: str, original: Scores) -> float | None:
        usual = self.reference.measures.get(name)
        return original[name] if original.get(name) is not None else usual.mean if usual else None

    def _gaps(self, scores: Scores, original: Scores) -> dict[str, float]:
        gaps = {}
        for metric in self.suite.metrics:
            value, target = scores.get(metric.name), self._target(metric.name, original)
            usual = self.reference.measures.get(metric.name)
            if value is not None and (target is not None or metric.better != "closer"):
                gaps[metric.name] = gap(value, target or 0.0, usual.sd if usual else 1.0, metric.better)
        return gaps
