"""One task's replies become its comparison."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tactful.assemble import Assembly
from tactful.benchmarks.tasks import measures, results
from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.classifiers import classified
from tactful.benchmarks.tasks.definitions import TRAITS, Task
from tactful.benchmarks.tasks.judging import Asked, Judgements, Judging, Ratings
from tactful.benchmarks.tasks.ledger import Ledger
from tactful.benchmarks.tasks.measures import Totals, averaged
from tactful.benchmarks.tasks.results import Comparison, Row
from tactful.dialogue import Dialogue
from tactful.eval.overlap import has_wordnet
from tactful.eval.rubric import load_rubric
from tactful.eval.similarity import Encoder
from tactful.models import compute
from tactful.models.classifier import Classifier

Side = Row | None
"""None stands for the people whose replies are in the corpus."""


@dataclass
class Scoring:
    task: Task
    cases: Sequence[Case]
    replies: Mapping[Row, Sequence[Dialogue]]
    judge: Assembly
    ledger: Ledger
    methods: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._texts: dict[Side, list[str]] = {
            row: [each.turns[-1].text for each in replies] for row, replies in self.replies.items()
        }
        self._texts[None] = [case.reference.text for case in self.cases]
        self._totals: dict[Side, Totals] = {side: {} for side in self._texts}

    async def compare(
        self, classifiers: Mapping[str, Classifier], encoder: Encoder | None, rubric: bool
    ) -> Comparison:
        traits = [id for id in self.task.measures if id in TRAITS]
        for id in traits:
            if id in classifiers:
                await self._classify(id, classifiers[id])
        if judged := [id for id in traits if id not in classifiers]:
            await self._judge(judged)
        if rubric:
            await self._rate()
        return await asyncio.to_thread(compute.once, self._compare, encoder)

    def _compare(self, encoder: Encoder | None) -> Comparison:
        for side, texts in self._texts.items():
            self._totals[side] |= measures.of_replies(self.task, self.cases, texts)
        for row, replies in self.replies.items():
            self._totals[row] |= measures.against_references(self.task, self.cases, self._texts[row], encoder)
            if "context_consistency" in self.methods:
                reworded = [each.meta["reworded"] for each in replies]
                self._totals[row]["context_consistency"] = measures.consistency(reworded)
        self.methods["meteor"] = {
            "synonyms": has_wordnet(),
            "note": "METEOR matches words, stems and WordNet synonyms."
            if has_wordnet()
            else "METEOR matches words and stems only. For synonyms, run: python -m nltk.downloader wordnet",
        }
        if encoder:
            note = f"From {encoder.name}: layer {encoder.layer} for BERTScore, input embeddings for the rest."
            self.methods["bertscore"] = {"encoder": encoder.name, "layer": encoder.layer, "note": note}
        seed = self.judge.settings.seed % 2**32
        people = results.estimated(results.by_dialogue(self._totals[None], self.cases), seed)
        totals = {row: results.by_dialogue(self._totals[row], self.cases) for row in self.replies}
        estimates = {row: results.estimated(each, seed) for row, each in totals.items()}
        best = results.bests(totals, seed)
        return Comparison(self.task, self.cases, self.replies, people, estimates, best, self.methods)

    async def _classify(self, id: str, classifier: Classifier) -> None:
        for side, texts in self._texts.items():
            self._show(id, side, await classified(classifier, texts))
        name, accuracy = classifier.name, classifier.accuracy
        note = f"{TRAITS[id].name}: by the classifier '{name}', whose held-out accuracy is {accuracy:.0%}."
        self.methods[id] = {"classifier": name, "accuracy": accuracy, "note": note}

    async def _judge(self, traits: Sequence[str]) -> None:
        records = await self._ask(Judgements, traits)
        for id in traits:
            choices = {side: [each.get("choice") for each in records[id, side]] for side in self._texts}
            for side, made in choices.items():
                self._show(id, side, [choice and choice == "yes" for choice in made])
            labels = [case.reference.meta.get(TRAITS[id].label) for case in self.cases]
            agreed = [a == b for a, b in zip(labels, choices[None], strict=True) if a and b]
            checked = f"It agrees with {sum(agreed)} of the corpus's {len(agreed)} labels here."
            note = f"{TRAITS[id].name}: no classifier, so {self._judge_named()}. "
            note += checked if agreed else "Its accuracy is unknown."
            self.methods[id] = {
                "judge": self._judge_name,
                "agreement": sum(agreed) / len(agreed) if agreed else None,
                "note": note + _missing([choice for made in choices.values() for choice in made]),
            }

    def _show(self, id: str, side: Side, shown: Sequence[Any]) -> None:
        """An empty reply shows no trait, whatever a classifier or judge makes of it."""
        pairs = zip(self._texts[side], shown, strict=True)
        self._totals[side][id] = averaged(each if text else 0 for text, each in pairs)

    async def _rate(self) -> None:
        records = await self._ask(Ratings, ["rubric"])
        scores = {
            (f"rubric_{name}", side): [each.get("scores", {}).get(name) for each in records["rubric", side]]
            for name in load_rubric(self.task.id).criteria
            for side in self._texts
        }
        note = f"Ratings: {self._judge_named()}." + _missing([s for each in scores.values() for s in each])
        for (id, side), each in scores.items():
            self._totals[side][id] = averaged(each)
            self.methods[id] = {"judge": self._judge_name, "note": note}

    async def _ask(
        self, job: type[Judging], questions: Sequence[str]
    ) -> dict[tuple[str, Side], list[dict[str, Any]]]:
        asked = {
            (question, side): [Asked.about(question, *pair) for pair in zip(self.cases, texts, strict=True)]
            for question in questions
            for side, texts in self._texts.items()
        }
        # Sorted by context and reply, so that a prefix cache computes each once.
        distinct = sorted(
            {each for column in asked.values() for each in column}, key=lambda each: each[1:] + each[:1]
        )
        records = await self.ledger.records(
            job(
                settings=self.judge.settings,
                count=len(distinct),
                task=self.task,
                judge=self.judge,
                asked=distinct,
            ),
            self.task.id,
            job.noun,
            self._judge_name,
        )
        return {key: [records.get(each.id, {}) for each in column] for key, column in asked.items()}

    @property
    def _judge_name(self) -> str:
        return self.judge.settings.model_for("judge").name

    def _judge_named(self) -> str:
        own = any(row.model == self._judge_name for row in self.replies)
        return f"the judgement of {self._judge_name}" + ", which also judges its own replies" * own


def _missing(verdicts: Sequence[object]) -> str:
    count = verdicts.count(None)
    return f" {count} of its {len(verdicts)} verdicts were unusable and are left out." if count else ""
