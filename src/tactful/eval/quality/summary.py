"""The completion paper's tables for one run: usable share, gaps, worst aspects, before and after."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic_core import to_jsonable_python

from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.eval.findings import Chart
from tactful.eval.intervals import Estimate, mean
from tactful.eval.page import Section, write_page
from tactful.eval.quality.completions import Filled
from tactful.eval.quality.critic import Critic, gap
from tactful.eval.quality.reference import Reference
from tactful.eval.tables import Table, shown
from tactful.extras import needs
from tactful.models.embeddings import embedder

STAGES = ("completed", "refined", "resampled")
WORST_SHOWN = 5
_OUTCOMES = {
    "score": "Mean gap (optimised)",
    "similarity": "Similarity to the original",
    "rouge_l": "ROUGE-L with the original",
    "words": "Words",
}


class Summary:
    def __init__(self, filled: Sequence[Filled], failed: int, critic: Critic) -> None:
        self._filled, self._failed, self._critic = filled, failed, critic
        self._stages = [stage for stage in STAGES if any(getattr(each, stage) for each in filled)]
        self._better = {metric.name: metric.better for metric in critic.suite.metrics}
        pooled = [each.scores.get(name, {}) for each in filled for name in ("original", "completed")]
        removed = len(filled) > 1 and all(each.original for each in filled)
        self._scale = (Reference.fit(pooled, "run") if removed else critic.reference).measures
        self._notes: list[str] = []
        self.gaps = {
            name: {stage: self._mean(partial(self._gap, name, stage)) for stage in self._stages}
            for name in self._better
        }
        self.worst = self._worst()
        self.outcomes = self._outcomes() if self._better and filled else {}

    def _mean(self, value: Callable[[Filled], float | None]) -> Estimate | None:
        return mean(map(value, self._filled), [each.dialogue for each in self._filled])

    def _gap(self, name: str, stage: str, filled: Filled) -> float | None:
        value, scale = filled.scores.get(stage, {}).get(name), self._scale.get(name)
        if value is None or scale is None:
            return None
        target = filled.scores["original"].get(name) if filled.original else scale.mean
        return None if target is None else gap(value, target, scale.sd, self._better[name])

    def _worst(self) -> dict[str, float]:
        """For each measure, the share of turns in which it is among the n worst."""
        counts: Counter[str] = Counter()
        for filled in self._filled:
            gaps = {name: self._gap(name, "completed", filled) or 0 for name in self._better}
            worst = sorted(gaps, key=gaps.__getitem__)[: self._critic.settings.worst]
            counts.update(name for name in worst if gaps[name] < 0)
        return {name: count / len(self._filled) for name, count in counts.most_common()}

    def _outcomes(self) -> dict[str, dict[str, Estimate | None]]:
        """Each stage's mean, then the paired differences."""
        values = {stage: self._measure(stage) for stage in self._stages}
        by, found = [each.dialogue for each in self._filled], {}
        for name in values["completed"]:
            columns = {stage: values[stage][name] for stage in self._stages}
            for other in (
                [stage for stage in self._stages if stage != "refined"] if "refined" in values else []
            ):
                pairs = zip(columns["refined"], columns[other], strict=True)
                columns[f"refined_minus_{other}"] = [ours - theirs for ours, theirs in pairs]
            found[name] = {column: mean(each, by) for column, each in columns.items()}
        return found

    def _measure(self, stage: str) -> dict[str, list[float]]:
        texts = [getattr(each, stage) for each in self._filled]
        found: dict[str, list[float]] = {
            "score": [
                self._critic.total(
                    each.scores[stage], each.scores["completed"], each.scores.get("original", {})
                )
                for each in self._filled
            ]
        }
        originals = [each.original for each in self._filled if each.original]
        try:
            if len(originals) == len(texts):
                with needs("eval", "Comparing with the original"):
                    from tactful.eval.overlap import rouge_l
                found["similarity"] = (embedder().embed(texts) * embedder().embed(originals)).sum(1).tolist()
                found["rouge_l"] = list(map(rouge_l, texts, originals))
        except InputError as error:  # the run's other figures are still worth showing
            self._notes = [str(error)]
        return found | {"words": [len(text.split()) for text in texts]}

    def to_json(self) -> dict[str, Any]:
        tried = len(self._filled) + self._failed
        rounds = [each.refinement for each in self._filled if each.refinement]
        found: dict[str, Any] = {
            "usable": len(self._filled) / tried if tried else None,
            "usable_at_once": sum(each.drafts == 1 for each in self._filled) / tried if tried else None,
            "gaps": self.gaps,
            "worst": self.worst,
            "outcomes": self.outcomes,
        }
        if rounds:
            found["refinement"] = {
                "improved": fmean(each.best > 0 for each in rounds),
                "rounds": fmean(len(each.versions) - 1 for each in rounds),
                "stops": Counter(each.stop for each in rounds),
            }
        return to_jsonable_python(found)

    def tables(self) -> list[Table]:
        found, tried = self.to_json(), len(self._filled) + self._failed
        shares = [shown(found[name], ".1%") for name in ("usable", "usable_at_once")]
        tables = [Table("Usable outputs", ["Tried", "Usable", "At the first draft"], [[tried, *shares]])]
        if not self.outcomes:
            return tables
        against = (
            "the human turn" if self._filled[0].original else f"the mean of {self._critic.reference.corpus}"
        )
        gaps = [
            [_label(name), self._better[name], *(shown(each, ".2f") for each in stages.values())]
            for name, stages in self.gaps.items()
        ]
        note = (
            f"In standard deviations from {against}, with 95% intervals. Below zero is worse. "
            "Where closer is better, zero is the best."
        )
        worst = [[_label(name), shown(share, ".0%")] for name, share in self.worst.items()][:WORST_SHOWN]
        outcomes = [[_OUTCOMES[name], *each.values()] for name, each in self.outcomes.items()]
        notes = list(self._notes)
        if done := found.get("refinement"):
            notes.append(
                f"Refining improved {done['improved']:.0%} of turns. Mean rounds: {done['rounds']:.1f}. "
                "The mean gap cannot fall, since the best version is kept. No other row was optimised."
            )
        return [
            *tables,
            Table("Gaps per aspect", ["Aspect", "Better", *map(_label, self._stages)], gaps, note),
            Table("Worst aspects", ["Aspect", f"Among a turn's {self._critic.settings.worst} worst"], worst),
            Table(
                "Before and after" if done else "Whole turns",
                ["Measure", *map(_label, self.outcomes["score"])],
                outcomes,
                " ".join(notes),
            ),
        ]

    def write_report(self, path: Path, subtitle: str) -> None:
        parts: list[Table | Chart] = [*self.tables()]
        if self.outcomes:
            size = (10, 1 + 0.28 * len(self.gaps))
            parts.insert(1, Chart("Mean gap; further right is better.", self._draw, size))
        sections = [Section("Results", parts)]
        write_page(
            path, "Dialogue completion", sections, {"Turns": list(map(_browsed, self._filled))}, subtitle
        )

    def _draw(self, figure: Any) -> None:
        axes = figure.subplots()
        for stage, marker in zip(self._stages, "oDx", strict=False):
            means = [each.value if (each := stages[stage]) else float("nan") for stages in self.gaps.values()]
            axes.plot(means, range(len(means)), marker, label=_label(stage))
        axes.set_yticks(range(len(self.gaps)), list(map(_label, self.gaps)))
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.grid(axis="y", alpha=0.25)
        axes.invert_yaxis()
        axes.set_xlabel("Standard deviations")
        figure.legend(loc="outside upper center", ncols=3)


def _label(name: str) -> str:
    return name.replace("_minus_", " - ").replace("_", " ").capitalize()


def _browsed(filled: Filled) -> Dialogue:
    """The window, with every version of the missing turn in its place."""
    versions = [("original", filled.original), ("completed", filled.completed)]
    for number, each in enumerate(filled.refinement.versions[1:] if filled.refinement else [], 1):
        kept = ", kept" if filled.refinement and filled.refinement.best == number else ""
        mended = ", ".join(_label(weakness.measure).lower() for weakness in each.feedback)
        versions.append((f"round {number}{kept}" + (f": {mended}" if mended else ""), each.text))
    versions.append(("resampled", filled.resampled))
    turns = [Turn(speaker=filled.speaker, text=text, skill=name) for name, text in versions if text]
    return Dialogue(id=filled.id, topic=filled.topic, turns=[*filled.before, *turns, *filled.after])
