"""A model's judgement of replies: whether they show a trait, and their scores on the task's rubric."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tactful.assemble import Assembly
from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.definitions import TRAITS, Task
from tactful.dialogue import Decision, Turn
from tactful.errors import OutputError
from tactful.eval.judges import RubricJudge
from tactful.eval.rubric import blinded, load_rubric
from tactful.models import Model, Prompt
from tactful.policies.selectors import Option, Question, selector_for
from tactful.prompts.clipping import clipped
from tactful.runs import Item, Job, Worker, digest
from tactful.seeds import derive

CONTEXT_TURNS = 3
TURN_TOKENS = 150
_OPTIONS = (Option("no", "No", "No"), Option("yes", "Yes", "Yes"))


class Asked(NamedTuple):
    question: str
    """A trait's id, or `rubric`."""
    context: tuple[tuple[str, str], ...]
    reply: str

    @classmethod
    def about(cls, question: str, case: Case, reply: str) -> "Asked":
        return cls(
            question, tuple((each.speaker, each.text) for each in case.history[-CONTEXT_TURNS:]), reply
        )

    @property
    def id(self) -> str:
        """By content, so that equal replies get one judgement, whichever models gave them."""
        return digest(self)


@dataclass(frozen=True, kw_only=True)
class Judging(Job):
    kind = "bench tasks"

    task: Task
    judge: Assembly
    asked: Sequence[Asked]

    def id(self, number: int) -> str:
        return self.asked[number].id

    def identity(self) -> dict[str, Any]:
        return {
            "judge": self.settings.model_for("judge").name,
            "seed": self.settings.seed,
            "prompts": self.judge.prompts.digest(["judge", "plan"]),
            "questions": digest([TRAITS, load_rubric(self.task.id)]),
        }

    def _turns(self, item: Item, model: Model) -> list[Turn]:
        """The context, then the reply."""
        asked = self.asked[item.number]
        context = [
            Turn(speaker=speaker, text=clipped(text, TURN_TOKENS, model.count_tokens, "end"))
            for speaker, text in asked.context
        ]
        return [*context, Turn(speaker=self.task.agent, text=asked.reply)]

    def _seed(self, item: Item) -> int:
        return derive(self.settings.seed, item.id, item.attempt)


@dataclass(frozen=True, kw_only=True)
class Judgements(Judging):
    """A record is a `Decision` between `yes` and `no`, or has no `choice` if the judge named neither."""

    results = "judgements.jsonl"
    noun = "judgements"

    async def start(self) -> Worker:
        model, prompts = await self.judge.model("judge"), self.judge.prompts
        selector = selector_for(model, prompts)

        def shown(turns: Sequence[Turn]) -> Prompt:
            *context, reply = blinded(turns, self.task.agent)
            return prompts.render("judge/rate", context=context, judged=[reply])

        neutral = shown([Turn(speaker=side, text="N/A") for side in (self.task.user, self.task.agent)])

        async def do(item: Item) -> Decision | dict[str, Any]:
            trait, context = self.asked[item.number].question, shown(self._turns(item, model))
            question = Question(trait, context, TRAITS[trait].ask, _OPTIONS, lead="Answer:", neutral=neutral)
            try:
                return await selector.choose(question, self._seed(item))
            except OutputError as error:
                return {"question": trait, "explanation": str(error)}

        return Worker(do, {"judge": model})


@dataclass(frozen=True, kw_only=True)
class Ratings(Judging):
    """A record has `scores`, by criterion. An unusable verdict is null."""

    results = "ratings.jsonl"
    noun = "ratings"

    async def start(self) -> Worker:
        model = await self.judge.model("judge")
        judge = RubricJudge(model, self.judge.prompts, load_rubric(self.task.id))

        async def do(item: Item) -> dict[str, Any]:
            *context, reply = self._turns(item, model)
            return {"scores": await judge.rate([reply], self.task.agent, context, self._seed(item))}

        return Worker(do, {"judge": model})
