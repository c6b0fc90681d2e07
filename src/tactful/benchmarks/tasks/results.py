"""Totals become estimates, and a best model and shot count where the difference is significant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.definitions import Task
from tactful.benchmarks.tasks.measures import Totals, measure
from tactful.dialogue import Dialogue
from tactful.eval.intervals import Estimate, Floats, bootstrap
from tactful.eval.significance import clear_best

FORMAT_VERSION = 1


class Row(NamedTuple):
    """One way of answering."""

    model: str
    shots: int = 0
    planner: str | None = None

    @property
    def system(self) -> str:
        """What competes to be the best model."""
        return f"{self.model} + {self.planner} planner" if self.planner else self.model


class Best(NamedTuple):
    model: str | None
    shots: int | None


Estimates = dict[str, Estimate | None]


@dataclass(frozen=True)
class Comparison:
    """One task's results, on the cases that every row answered."""

    task: Task
    cases: Sequence[Case]
    replies: Mapping[Row, Sequence[Dialogue]]
    reference: Estimates
    estimates: Mapping[Row, Estimates]
    best: Mapping[str, Best]
    methods: Mapping[str, Mapping[str, Any]]
    """For a measure that can be taken in several ways, how it was. `note` says it in words."""

    @property
    def measures(self) -> list[str]:
        found = next(iter(self.estimates.values()), {})
        return [id for id in dict.fromkeys([*self.task.measures, *found]) if id in found]

    @property
    def dialogues(self) -> int:
        return len({case.dialogue.id for case in self.cases})


@dataclass(frozen=True)
class Results:
    comparisons: Sequence[Comparison]
    out: Path
    failed: int

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "results": [
                {"task": each.task.id, **row._asdict(), **_figures(estimates), **faults(each.replies[row])}
                for each in self.comparisons
                for row, estimates in each.estimates.items()
            ],
            "tasks": {
                each.task.id: {
                    "cases": len(each.cases),
                    "dialogues": each.dialogues,
                    "reference": _figures(each.reference),
                    "best": {id: best._asdict() for id, best in each.best.items()},
                    "methods": each.methods,
                }
                for each in self.comparisons
            },
            "out": str(self.out),
            "failed": self.failed,
        }


def _figures(estimates: Estimates) -> dict[str, Any]:
    return {
        "metrics": {id: each and each.value for id, each in estimates.items()},
        "intervals": {id: each and each.model_dump(exclude={"value"}) for id, each in estimates.items()},
    }


def faults(replies: Sequence[Dialogue]) -> dict[str, int]:
    last = [each.turns[-1] for each in replies]
    return {
        "empty": sum(not turn.text for turn in last),
        "cut_off": sum(bool(turn.meta.get("cut_off")) for turn in last),
    }


def by_dialogue(totals: Totals, cases: Sequence[Case]) -> Totals:
    """The cases of one dialogue are not independent, so they are resampled and permuted together."""
    ids, owners = np.unique([case.dialogue.id for case in cases], return_inverse=True)
    summed = {id: np.zeros((len(ids), rows.shape[1])) for id, rows in totals.items()}
    for id, rows in totals.items():
        np.add.at(summed[id], owners, rows)
    return summed


def estimated(totals: Totals, seed: int) -> Estimates:
    return {id: bootstrap(rows[rows.any(axis=1)], measure(id).statistic, seed) for id, rows in totals.items()}


def bests(totals: Mapping[Row, Totals], seed: int) -> dict[str, Best]:
    """Models are compared over all their shot counts, and shot counts over all prompted models."""
    found = {}
    for id in next(iter(totals.values())):
        models: dict[str, list[Floats]] = {}
        shots: dict[int, list[Floats]] = {}
        for row, each in totals.items():
            models.setdefault(row.system, []).append(each[id])
            if not row.planner:
                shots.setdefault(row.shots, []).append(each[id])
        if measure(id).better:
            found[id] = Best(_pooled_best(models, id, seed), _pooled_best(shots, id, seed))
    return found


def _pooled_best(groups: Mapping[Any, Sequence[Floats]], id: str, seed: int) -> Any:
    pooled = {name: np.mean(members, axis=0) for name, members in groups.items()}
    return clear_best(pooled, measure(id).statistic, measure(id).better == "higher", seed)
