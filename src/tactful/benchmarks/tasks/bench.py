"""The whole benchmark: cases, rewordings, each model's replies, then the measures."""

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tactful.assemble import Assembly
from tactful.benchmarks.tasks.cases import Case, by_task, sample, similar_examples
from tactful.benchmarks.tasks.definitions import TASKS, Task
from tactful.benchmarks.tasks.ledger import RESULTS, Ledger, default_folder
from tactful.benchmarks.tasks.replies import PlannedReplies, PromptedReplies, Replies
from tactful.benchmarks.tasks.results import Comparison, Results, Row
from tactful.benchmarks.tasks.rewording import REWORDINGS, Rewording
from tactful.benchmarks.tasks.scoring import Scoring
from tactful.config import Settings
from tactful.corpora.files import replacing
from tactful.dialogue import Dialogue
from tactful.errors import InputError, ServiceError
from tactful.eval.similarity import DEFAULT_ENCODER, Encoder
from tactful.models import ModelSettings, compute
from tactful.models.classifier import Classifier
from tactful.models.settings import ONLY_MODEL
from tactful.runs import digest

log = logging.getLogger(__name__)


@dataclass
class _Trial:
    """One task in progress."""

    task: Task
    cases: list[Case]
    examples: list[list[Case]]
    inputs: dict[str, Any]
    rewordings: dict[str, dict[str, Any]] | None = None
    replies: dict[Row, dict[str, Dialogue]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    settings: Settings
    models: Sequence[ModelSettings]
    """The first is also the judge, unless the settings give that role a model."""
    shots: Sequence[int] = (0, 1, 2)
    count: int = 50
    """Cases for each task."""
    task: str | None = None
    speaker: str | None = None
    planner: str | None = None
    framework: str | None = None
    """For the planned agent, in place of each task's own."""
    classifiers: Mapping[str, Classifier] = field(default_factory=dict)
    encoder: str | None = DEFAULT_ENCODER
    """With None, every measure that needs embeddings is left out."""
    rubric: bool = False

    async def run(
        self, dialogues: Sequence[Dialogue], examples: Sequence[Dialogue] = (), out: Path | None = None
    ) -> Results:
        trials = await asyncio.to_thread(self._trials, dialogues, examples)
        models = [await self._named(model) for model in self.models]
        own_judge = self.settings.roles.get("judge")
        judge = self._assembly(models[0], own_judge and await self._named(own_judge))
        for trial in trials if self.planner else ():
            Assembly(self._planned(judge.settings, trial.task))  # refuses a bad planner before any work
        encoder = await asyncio.to_thread(compute.once, self._load_encoder)
        asked = [self.settings, models, self.shots, self.count, self.planner, [t.inputs for t in trials]]
        ledger = Ledger(out or default_folder(asked))
        for trial in trials:
            if "context_consistency" in trial.task.measures and encoder:
                await self._reword(trial, judge, ledger)
        for model in models:  # one after another, so that few are in memory at once
            assembly = judge if model is models[0] else self._assembly(model)
            for trial in trials:
                await self._answer(trial, assembly, ledger)
        comparisons = [await self._compare(trial, judge, encoder, ledger) for trial in trials]
        results = Results(comparisons, ledger.out, ledger.failed)
        if not results.failed:
            with replacing(ledger.out / RESULTS) as draft:
                draft.write_text(json.dumps(results.to_json(), indent=2, allow_nan=False), "utf-8")
        return results

    def _trials(self, dialogues: Sequence[Dialogue], examples: Sequence[Dialogue]) -> list[_Trial]:
        pools, trials = by_task(examples, self.task, self.speaker), []
        for name, own in by_task(dialogues, self.task, self.speaker).items():
            task = TASKS[name]
            if not own:
                raise InputError(
                    f"{name}: in no dialogue does the {task.agent} answer the {task.user}. Give a corpus "
                    "that has both sides, or name the answering side with --speaker."
                )
            if examples and not pools.get(name):
                raise InputError(f"--examples has no {name} dialogue with both sides.")
            cases, pool = sample(task, own, self.count, self.settings.seed), pools.get(name, own)
            if len(cases) < self.count:
                log.info("%s: the corpus has only %d replies to test.", name, len(cases))
            inputs = {
                "corpus": digest(own),
                "examples": digest(pool) if examples else None,
                "task": digest([task]),
                "seed": self.settings.seed,
            }
            trials.append(_Trial(task, cases, similar_examples(task, cases, pool, max(self.shots)), inputs))
        return trials

    async def _named(self, model: ModelSettings) -> ModelSettings:
        """A server's only model needs no name to be reached, but its row needs the right one."""
        if not model.base_url or model.name != ONLY_MODEL:
            return model
        return model.model_copy(update={"name": (await self._assembly(model).model("supporter")).name})

    def _load_encoder(self) -> Encoder | None:
        if not self.encoder:
            log.info("No encoder: BERTScore, the word-vector measures and consistency are left out.")
            return None
        log.info("Loading the encoder %s. A Hub model is downloaded on first use.", self.encoder)
        return Encoder(self.encoder)

    def _assembly(self, model: ModelSettings, judge: ModelSettings | None = None) -> Assembly:
        given = {"planner": self.settings.roles.get("planner"), "judge": judge}
        roles = {role: each for role, each in given.items() if each}
        return Assembly(self.settings.model_copy(update={"model": model, "roles": roles}))

    def _planned(self, settings: Settings, task: Task) -> Settings:
        # A file's thresholds are for the features of its own framework.
        framework = self.framework or task.framework_source
        thresholds = settings.thresholds if framework == settings.framework else {}
        return settings.model_copy(
            update={"planner": self.planner, "framework": framework, "thresholds": thresholds}
        )

    async def _reword(self, trial: _Trial, judge: Assembly, ledger: Ledger) -> None:
        name = judge.settings.model_for("judge").name
        job = Rewording(
            settings=judge.settings,
            count=len(trial.cases),
            judge=judge,
            cases=trial.cases,
            corpus=trial.inputs["corpus"],
        )
        trial.rewordings = await ledger.records(job, trial.task.id, "rewordings", name)
        trial.inputs |= {"--judge, which rewords": name}

    async def _answer(self, trial: _Trial, assembly: Assembly, ledger: Ledger) -> None:
        settings, name = assembly.settings, assembly.settings.model.name
        shared: dict[str, Any] = {
            "count": len(trial.cases),
            "task": trial.task,
            "assembly": assembly,
            "cases": trial.cases,
            "inputs": trial.inputs,
            "rewordings": trial.rewordings,
        }
        jobs: dict[Row, Replies] = {
            Row(name, shots): PromptedReplies(
                settings=settings, examples=trial.examples, shots=shots, **shared
            )
            for shots in self.shots
        }
        if self.planner:
            jobs[Row(name, 0, self.planner)] = PlannedReplies(
                settings=self._planned(settings, trial.task), **shared
            )
        for row, job in jobs.items():
            what = "planned" if row.planner else f"{row.shots}-shot"
            records = await ledger.records(job, trial.task.id, what, *filter(None, [name, row.planner]))
            trial.replies[row] = {id: Dialogue.model_validate(record) for id, record in records.items()}

    async def _compare(
        self, trial: _Trial, judge: Assembly, encoder: Encoder | None, ledger: Ledger
    ) -> Comparison:
        cases = [case for case in trial.cases if all(case.id in each for each in trial.replies.values())]
        if not cases:
            raise ServiceError(
                f"{trial.task.id}: no case was answered in every row. The failures.jsonl files under "
                f"{ledger.out} say why; the same command tries them again."
            )
        replies = {row: [each[case.id] for case in cases] for row, each in trial.replies.items()}
        scoring = Scoring(trial.task, cases, replies, judge, ledger)
        if trial.rewordings is not None:
            written, total = (
                sum(trial.rewordings[case.id]["written"] for case in cases),
                REWORDINGS * len(cases),
            )
            writer = judge.settings.model_for("judge").name
            note = f"Consistency: {writer} wrote {written} of the {total} rewordings."
            note += " The rest only add a lead-in, which is an easier test." * (written < total)
            scoring.methods["context_consistency"] = {
                "judge": writer,
                "written": written / total,
                "note": note,
            }
        log.info("%s: measuring %d replies.", trial.task.id, len(cases) * len(replies))
        return await scoring.compare(self.classifiers, encoder, self.rubric)
