"""The skill-of-mind task: predict the next turn's explanation and skill, seeing only the turns before it."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tactful.benchmarks.thanos.checklist import ITEMS, Checklist
from tactful.dialogue import Dialogue
from tactful.errors import InputError, OutputError, ServiceError
from tactful.eval.intervals import mean
from tactful.eval.judges import judge_all
from tactful.eval.tables import Table, shown
from tactful.policies.thanos.answers import Thought
from tactful.policies.thanos.mind import Habits, Mind
from tactful.policies.thanos.scenes import scene_before
from tactful.policies.thanos.skills import vocabulary
from tactful.seeds import derive
from tactful.training.targets import Target, cut, explained

log = logging.getLogger(__name__)


def labelled(dialogues: Sequence[Dialogue]) -> list[Target]:
    """The annotated turns or, in a corpus without explanations, the labelled ones."""
    targets = explained(dialogues) or [target for target in cut(dialogues) if target.skill]
    if not targets:
        raise InputError(
            "No turn of the corpus has a skill. Label some with `tactful annotate CORPUS --out DIR`."
        )
    return targets


def skill_list(habits: Habits, targets: Sequence[Target]) -> tuple[str, ...]:
    """What every model chooses from. It always holds the right answer."""
    return vocabulary([*(target.skill for target in targets), *(habits.skills if habits.recipe else ())])


@dataclass(frozen=True)
class SkillBench:
    targets: Sequence[Target]
    skills: Sequence[str]
    hints: int = 0
    """k: offer only the right skill and k - 1 others. With 0, all are offered."""
    checklist: Checklist | None = None
    seed: int = 0
    concurrency: int = 8

    def __post_init__(self) -> None:
        if self.hints and not 2 <= self.hints <= len(self.skills):
            raise InputError(f"--hints must be from 2 to {len(self.skills)}, the number of skills.")

    def offered(self, target: Target) -> list[str]:
        """Shuffled for each turn, and the same for every model."""
        rng = random.Random(derive(self.seed, target.id, "offered"))
        others = [skill for skill in self.skills if skill != target.skill]
        offered = [target.skill, *rng.sample(others, (self.hints or len(self.skills)) - 1)]
        return rng.sample(offered, len(offered))

    async def run(self, mind: Mind, against: Mind | None = None) -> dict[str, Any]:
        majority = Counter(target.skill for target in self.targets).most_common(1)[0][0]
        usual = [majority in target.skills for target in self.targets]
        right, scores = await self._score(mind)
        result = {
            "n": len(self.targets),
            "skills": len(self.skills),
            "hints": self.hints,
            **scores,
            "chance": 1 / (self.hints or len(self.skills)),
            "majority": {"skill": majority, "accuracy": self._mean(usual), "lead": self._lead(right, usual)},
        }
        if against:
            theirs, scores = await self._score(against)
            result["against"] = scores | {"lead": self._lead(right, theirs)}
        return result

    async def _score(self, mind: Mind) -> tuple[list[bool], dict[str, Any]]:
        async def attempt(target: Target) -> tuple[Thought, dict[str, bool] | None]:
            scene, seed = scene_before(target.dialogue, target.at, mind.prompts), derive(self.seed, target.id)
            try:
                thought = await mind.think(scene, seed, skills=self.offered(target))
            except (OutputError, ServiceError) as error:
                if isinstance(error, ServiceError) and error.fatal:
                    raise
                log.warning("%s is unanswered: %s", target.id, error)
                thought = Thought("", "")
            if not (self.checklist and target.explanation):
                return thought, None
            return thought, await self.checklist.check(scene, target.explanation, thought.explanation, seed)

        thoughts, checks = zip(
            *await judge_all(attempt, self.targets, self.concurrency, "Planning"), strict=True
        )
        right = [thought.skill in each.skills for thought, each in zip(thoughts, self.targets, strict=True)]
        passed = [
            checked and hit and all(checked.values()) for checked, hit in zip(checks, right, strict=True)
        ]
        return right, {
            "model": mind.model.name,
            "accuracy": self._mean(right),
            "unanswered": sum(not thought.skill for thought in thoughts),
            "predicted": dict(Counter(thought.skill for thought in thoughts if thought.skill).most_common()),
            "checked": sum(each is not None for each in checks),
            "checklist": {item: self._mean([each and each[item] for each in checks]) for item in ITEMS},
            "explanation": self._mean([each and fmean(each.values()) for each in checks]),
            "all": self._mean(passed),
            "answers": [
                {"id": target.id, "gold": target.skill, **thought._asdict()}
                for target, thought in zip(self.targets, thoughts, strict=True)
            ],
        }

    def _mean(self, values: Sequence[Any]) -> Any:
        return mean(values, [target.source for target in self.targets], self.seed)

    def _lead(self, ours: Sequence[bool], theirs: Sequence[bool]) -> Any:
        return self._mean([one - other for one, other in zip(ours, theirs, strict=True)])


def tables(result: dict[str, Any]) -> list[Table]:
    models = [result, *([result["against"]] if "against" in result else [])]
    majority = result["majority"]
    rows = [
        [name, shown(each["accuracy"], ".1%"), shown(each.get("lead"), "+.1%")]
        for name, each in [
            *((each["model"], each) for each in models),
            (f"Always {majority['skill']}", majority),
        ]
    ]
    note = f"Chance is {result['chance']:.1%}. Intervals are 95%, by dialogue."
    for each in models:
        note += f" {each['model']} left {each['unanswered']} unanswered." * bool(each["unanswered"])
    title = (
        f"Skill of the next turn: {result['n']:,} turns, {result['hints'] or result['skills']} skills offered"
    )
    made = [Table(title, ["Planner", "Accuracy", "The first model's lead"], rows, note)]
    if result["checked"]:
        rows = [
            *(
                [item.replace("_", " ").capitalize(), *(shown(m["checklist"][item], ".1%") for m in models)]
                for item in ITEMS
            ),
            ["Mean of the five", *(shown(each["explanation"], ".1%") for each in models)],
            ["All five, and the skill", *(shown(each["all"], ".1%") for each in models)],
        ]
        title = f"Explanations, as judged by {result['judge']}"
        made.append(Table(title, ["Item", *(each["model"] for each in models)], rows))
    return made
