"""The response task: the same model's reply with and without a plan, beside the reply that a person gave."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tactful.agents.checks import quotes
from tactful.config import Settings
from tactful.dialogue import Turn
from tactful.errors import OutputError, ServiceError
from tactful.eval import overlap
from tactful.eval.intervals import bootstrap, mean
from tactful.eval.judges import PairwiseJudge, Verdict, judge_all, win_rate
from tactful.eval.tables import Table, shown
from tactful.models import Model, Prompt, Sampling
from tactful.models.classifier import Classifier
from tactful.policies.thanos.answers import MARKER, Thought
from tactful.policies.thanos.mind import Mind
from tactful.policies.thanos.scenes import Scene, scene_before, within
from tactful.policies.thanos.skills import name_of
from tactful.prompts import Prompts
from tactful.seeds import derive
from tactful.training.targets import Target

SIDES = ("planned", "plain")

log = logging.getLogger(__name__)


class Pair(NamedTuple):
    target: Target
    thought: Thought
    planned: str
    plain: str
    verdicts: Mapping[str, Verdict | None]

    @property
    def human(self) -> str:
        return self.target.turn.text


@dataclass(frozen=True)
class ResponseBench:
    model: Model
    plan: Mind | str
    """What plans each reply, or the one skill that every reply must use."""
    judge: PairwiseJudge | None
    prompts: Prompts
    settings: Settings
    classifiers: Mapping[str, Classifier] = field(default_factory=dict)

    async def run(self, targets: Sequence[Target]) -> dict[str, Any]:
        pairs = [
            pair
            for pair in await judge_all(self._pair, targets, self.settings.concurrency, "Replying")
            if pair
        ]
        if not pairs:
            raise OutputError("No turn got both a planned and a plain reply. Use stronger models.")
        by = [pair.target.source for pair in pairs]
        return {
            "n": len(pairs),
            "failed": len(targets) - len(pairs),
            "model": self.model.name,
            "planner": None if isinstance(self.plan, str) else self.plan.model.name,
            "judge": self.judge and self.judge.model.name,
            "skills": dict(Counter(pair.thought.skill for pair in pairs).most_common()),
            "wins": {
                name: win_rate([pair.verdicts[name] for pair in pairs], by) for name in pairs[0].verdicts
            },
            **{side: _overlap(pairs, side) for side in SIDES},
            "labels": {name: await _labels(each, pairs) for name, each in self.classifiers.items()},
            "replies": [
                {"id": pair.target.id, **pair.thought._asdict()}
                | {side: getattr(pair, side) for side in (*SIDES, "human")}
                for pair in pairs
            ],
        }

    async def _pair(self, target: Target) -> Pair | None:
        scene, seed = (
            scene_before(target.dialogue, target.at, self.prompts),
            derive(self.settings.seed, target.id),
        )
        try:
            thought = (
                Thought("", self.plan) if isinstance(self.plan, str) else await self.plan.think(scene, seed)
            )
            planned, plain = await self._reply(scene, thought, seed), await self._reply(scene, None, seed)
        except (OutputError, ServiceError) as error:
            if isinstance(error, ServiceError) and error.fatal:
                raise
            log.warning("%s failed: %s", target.id, error)
            return None
        verdicts = {}
        if self.judge:
            first, second = ([Turn(speaker=scene.speaker, text=text)] for text in (planned, plain))
            verdicts = await self.judge.compare(first, second, (scene.speaker,) * 2, scene.turns, seed)
        return Pair(target, thought, planned, plain, verdicts)

    async def _reply(self, scene: Scene, thought: Thought | None, seed: int) -> str:
        writing, prefill = self.settings.writing, self.model.capabilities.prefill

        def render(part: Scene) -> Prompt:
            plan = {"thought": thought and thought.explanation, "skill": thought and name_of(thought.skill)}
            return self.prompts.render("thanos/respond", **part.values(), **plan, prefill=prefill)

        prompt = within(self.model, writing.history_tokens, writing.max_tokens, scene, render)
        tag = rf"^[\s*]*{re.escape(scene.values()['speaker'])}\**:\**"
        for draft in range(writing.drafts):
            stop = ("\n",) if prefill else ()
            sampling = Sampling(
                writing.max_tokens, writing.temperature, derive(seed, draft), stop=stop, min_p=writing.min_p
            )
            [drawn] = await self.model.complete(prompt, sampling)
            text = re.sub(tag, "", drawn.text, flags=re.I).strip().partition("\n")[0].strip(' "“”')
            if text and MARKER not in text and not (thought and quotes(text, thought.explanation)):
                return text
        raise OutputError(f"{self.model.name} wrote no usable reply in {writing.drafts} drafts.")


def _overlap(pairs: Sequence[Pair], side: str) -> dict[str, Any]:
    by, replies = [pair.target.source for pair in pairs], [getattr(pair, side) for pair in pairs]
    counts = defaultdict(list)
    for source, reply, pair in zip(by, replies, pairs, strict=True):
        counts[source].append(overlap.bleu_counts(reply, pair.human))
    rows = [np.sum(each, axis=0) for each in counts.values()]
    return {
        **{f"bleu_{n}": bootstrap(rows, partial(overlap.bleu_from_counts, order=n)) for n in (1, 2, 4)},
        "rouge_l": mean(map(overlap.rouge_l, replies, (pair.human for pair in pairs)), by),
        "words": mean((len(reply.split()) for reply in replies), by),
    }


async def _labels(classifier: Classifier, pairs: Sequence[Pair]) -> dict[str, Any]:
    """Levels get a mean and a distance from the corpus's reply; other labels get shares and agreement."""
    by = [pair.target.source for pair in pairs]
    seen = {side: await classifier.apredict([getattr(p, side) for p in pairs]) for side in (*SIDES, "human")}
    result: dict[str, Any] = {"held_out_accuracy": classifier.accuracy}
    for side, labels in seen.items():
        both = list(zip(labels, seen["human"], strict=True))
        if all(label.isdecimal() for label in classifier.labels):
            result[side] = {"level": mean(map(int, labels), by)}
            compared = {"difference": mean((abs(int(ours) - int(human)) for ours, human in both), by)}
        else:
            result[side] = {"shares": {name: labels.count(name) / len(labels) for name in classifier.labels}}
            compared = {"agreement": mean((ours == human for ours, human in both), by)}
        result[side] |= compared if side in SIDES else {}
    return result


def tables(result: dict[str, Any]) -> list[Table]:
    made = []
    if result["wins"]:
        rows = [[name.capitalize(), shown(share, ".1%")] for name, share in result["wins"].items()]
        title = f"With the plan against without, as judged by {result['judge']}"
        made.append(Table(title, ["Quality", "The planned reply wins"], rows, "A tie counts as half."))
    names = {
        "bleu_1": "BLEU-1",
        "bleu_2": "BLEU-2",
        "bleu_4": "BLEU-4",
        "rouge_l": "ROUGE-L",
        "words": "Words",
    }
    rows = [[name, *(result[side][key] for side in SIDES), None] for key, name in names.items()]
    for name, labels in result["labels"].items():
        sides = [labels[side] for side in (*SIDES, "human")]
        for measure in labels["planned"]:
            if measure != "shares":
                rows.append([f"{name}: {measure}", *(side.get(measure) for side in sides)])
        for label in labels["human"].get("shares", ()):
            if any(side["shares"][label] for side in sides):
                rows.append([f"{name}: {label}", *(shown(side["shares"][label], ".0%") for side in sides)])
    note = "Intervals are 95%, by dialogue." + f" {result['failed']} turns failed." * bool(result["failed"])
    title = f"{result['n']:,} replies by {result['model']}"
    return [*made, Table(title, ["Measure", "With the plan", "Without", "The corpus's reply"], rows, note)]
