"""How well a planner foresees the skill that a person used next."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.corpora.runs import run_records
from tactful.dialogue import Dialogue, Record, Turn
from tactful.errors import InputError, OutputError
from tactful.eval.intervals import Estimate, bootstrap
from tactful.eval.labels import Scores, confusion, label_table, macro_f1, score_labels
from tactful.eval.tables import Cell, Table
from tactful.frameworks import Framework, load_framework
from tactful.models.card import has_card, read_card
from tactful.models.linear import Linear
from tactful.policies import learned
from tactful.policies.planner import Plan, Planner
from tactful.runs import Item, Job, Worker, digest, progress_bar, run
from tactful.seeds import derive
from tactful.training.cases import Case, planning_cases
from tactful.training.saved import origin

NO_STRATEGY = "(none)"

log = logging.getLogger(__name__)


class Row(Scores):
    """One way of guessing, scored."""

    strategy: Scores
    """The same guesses, with each skill replaced by its strategy."""
    intervals: dict[str, Estimate | None]
    """For `accuracy` and `macro_f1`, bootstrapped by dialogue."""


class Result(Record):
    planner: str
    scores: Row
    in_framework: Row | None
    """The skills that it plans in a conversation, on the turns whose true skill the framework has."""
    baselines: dict[str, Row]
    baselines_from: str
    """Whose label frequencies the baselines know: `training` or `scored`."""
    missing: int
    """Turns on which the planner failed. They are in no figure."""

    def to_json(self) -> dict[str, Any]:
        return {"format_version": 1, **self.scores.model_dump(), **self.model_dump(exclude={"scores"})}

    def tables(self) -> list[Table]:
        named = {self.planner: self.scores, **self.baselines, "in framework": self.in_framework}
        rows: list[list[Cell]] = [
            [name, row.n, *row.intervals.values(), row.weighted_f1, row.bias, row.strategy.macro_f1]
            for name, row in named.items()
            if row
        ]
        note = (
            f"Brackets hold 95% intervals, by dialogue. The baselines know the {self.baselines_from} "
            "corpus's label frequencies. 'in framework' scores the skills that the planner draws in a "
            "conversation, on the turns whose skill the framework has. Read bias beside F1: guessing gives 0."
        )
        columns = ["Planner", "Turns", "Accuracy", "Macro-F1", "Weighted F1", "Bias", "Strategy F1"]
        labels = list(self.scores.labels)
        matrix = Table(
            "Confusion: true skills down, predicted across",
            ["", *map(str, range(1, len(labels) + 1))],
            [[f"{at + 1} {labels[at]}", *row] for at, row in enumerate(self.scores.confusion)],
        )
        return [label_table("By skill", self.scores), matrix, Table("Next skill", columns, rows, note)]


async def bench_planner(
    settings: Settings,
    dialogues: Sequence[Dialogue],
    out: Path,
    count: int | None = None,
    speaker: str | None = None,
) -> Result:
    """Score on `count` turns at random, or on all. A planner that asks a model keeps its answers in `out`."""
    name, framework = settings.planner, load_framework(settings.framework)
    if name == "none":
        raise InputError("The planner 'none' chooses no skill, so there is nothing to score. Name another.")
    cases = planning_cases(dialogues, speaker, "the corpus")
    order = random.Random(settings.seed).sample(cases, len(cases))
    sample = order[:count]
    training = None
    if has_card(name) and (card := read_card(name)).kind == learned.KIND:
        if origin(name, dialogues).sha256 in [each.sha256 for each in card.origins]:
            log.warning("The planner was trained on this corpus, so these figures are too high.")
        guesses, planned = await _trained(Path(name), framework, sample, settings.seed)
        training = card.details["counts"]
    else:
        guesses = planned = await _asked(PlanJob(settings=settings, count=len(sample), cases=order), out)
    counts = training or Counter(case.skill for case in cases)
    baselines = {
        "majority": [max(counts, key=counts.__getitem__)] * len(sample),
        "prior": random.Random(settings.seed).choices(list(counts), list(counts.values()), k=len(sample)),
    }
    scorer = _Scorer(framework, sample, settings.seed % 2**32)
    inside = {at: skill for at, skill in planned.items() if sample[at].skill in framework.skills}
    return Result(
        planner=Path(name).resolve().name if has_card(name) else name,
        scores=scorer.row(guesses),
        in_framework=scorer.row(inside) if inside else None,
        baselines={key: scorer.row({at: each[at] for at in guesses}) for key, each in baselines.items()},
        baselines_from="training" if training else "scored",
        missing=len(sample) - len(guesses),
    )


async def _plan(planner: Planner, framework: Framework, case: Case, seed: int) -> Plan:
    """The planner gets the earlier turns' words and skills alone, under the framework's speaker ids."""
    turns = [
        Turn(speaker=framework.agent.id, text=turn.text, strategy=turn.strategy, skill=turn.skill)
        if turn.speaker == case.speaker
        else Turn(speaker=framework.user.id, text=turn.text)
        for turn in case.before
    ]
    plan = Plan()
    for stage in (planner.assess, planner.strategy, planner.skill):
        plan = await stage(turns, plan, derive(seed, case.dialogue.id, case.at))
    return plan


async def _trained(
    folder: Path, framework: Framework, cases: Sequence[Case], seed: int
) -> tuple[dict[int, str], dict[int, str]]:
    """Its best guesses among all its labels, and its draws within the framework if they share any skill."""
    linear = Linear.load(folder)
    if not {case.skill for case in cases} & set(linear.labels):
        raise InputError(f"The planner in {folder} knows none of this corpus's skills. Is it the right one?")
    planner = learned.LearnedPlanner(linear, framework)
    guesses, planned = {}, {}
    with progress_bar(len(cases), "turns") as advance:
        for at, case in enumerate(cases):
            guesses[at] = learned.best_guess(linear, case.before, case.speaker)
            if case.skill in framework.skills and framework.skills.keys() & set(linear.labels):
                planned[at] = (await _plan(planner, framework, case, seed)).skill or ""
            advance()
    return guesses, planned


@dataclass(frozen=True, kw_only=True)
class PlanJob(Job):
    kind: ClassVar[str] = "bench planner"
    results: ClassVar[str] = "plans.jsonl"
    noun: ClassVar[str] = "turns"

    cases: Sequence[Case]

    def id(self, number: int) -> str:
        return f"{self.cases[number].dialogue.id}:{self.cases[number].at}"

    def identity(self) -> dict[str, Any]:
        corpus = digest([case.dialogue.id, case.at, case.before[-1].text] for case in self.cases)
        return Assembly(self.settings).identity() | {"corpus": corpus}

    async def start(self) -> Worker:
        assembly = Assembly(self.settings)
        if not {case.skill for case in self.cases} & assembly.framework.skills.keys():
            raise InputError(
                f"The corpus has no skill of the {assembly.framework.name} framework. Give its --framework."
            )
        planner = await assembly.planner()

        async def do(item: Item) -> dict[str, Any]:
            case = self.cases[item.number]
            plan = await _plan(planner, assembly.framework, case, self.settings.seed + item.attempt)
            if not plan.skill:
                raise OutputError("The planner chose no skill.")
            return {"true_skill": case.skill, **plan.model_dump(exclude={"notes"})}

        return Worker(do, assembly.opened)


async def _asked(job: PlanJob, out: Path) -> dict[int, str]:
    await run(job, out)
    skills = {record["id"]: record["skill"] for _, record in run_records(out, job.results)}
    if not (found := {at: skills[job.id(at)] for at in range(job.count) if job.id(at) in skills}):
        raise OutputError("The planner failed on every turn. Give --out DIR to keep the reasons.")
    return found


@dataclass
class _Scorer:
    framework: Framework
    cases: Sequence[Case]
    seed: int

    @cached_property
    def _strategies(self) -> dict[str, str | None]:
        """The framework's grouping of skills and, for other skills, the corpus's own."""
        labelled = {case.skill: case.dialogue.turns[case.at].strategy for case in self.cases}
        return labelled | {skill: self.framework.strategy_of(skill) for skill in self.framework.skills}

    def row(self, guesses: Mapping[int, str]) -> Row:
        gold, guessed = [self.cases[at].skill for at in guesses], list(guesses.values())
        scores = score_labels(gold, guessed, list(self.framework.skills))
        coarse = [[self._strategies.get(skill) or NO_STRATEGY for skill in each] for each in (gold, guessed)]
        return Row(
            **dict(scores),
            strategy=score_labels(coarse[0], coarse[1], list(self.framework.strategies)),
            intervals=self._intervals(guesses, list(scores.labels)),
        )

    def _intervals(self, guesses: Mapping[int, str], labels: list[str]) -> dict[str, Estimate | None]:
        by_dialogue = defaultdict(list)
        for at in guesses:
            by_dialogue[self.cases[at].dialogue.id].append(at)
        counts = [
            confusion([self.cases[at].skill for at in each], [guesses[at] for at in each], labels).ravel()
            for each in by_dialogue.values()
        ]
        shape = len(labels), len(labels)
        return {
            "accuracy": bootstrap(counts, lambda sums: np.trace(sums.reshape(shape)) / sums.sum(), self.seed),
            "macro_f1": bootstrap(counts, lambda sums: macro_f1(sums.reshape(shape)), self.seed),
        }
