"""A model as a judge: scores on a rubric, and the better of two. An unusable verdict is missing."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from tactful.dialogue import Decision, Turn
from tactful.errors import OutputError, ServiceError
from tactful.eval.intervals import Estimate, mean
from tactful.eval.metric import Better, Utterance
from tactful.eval.rubric import Criterion, Rubric, blinded
from tactful.eval.study import Ticker
from tactful.models import Model, Prompt
from tactful.models.together import together
from tactful.policies.selectors import Option, Question, say_once, selector_for
from tactful.prompts import Prompts
from tactful.seeds import derive

Verdict = Literal["first", "second", "tie"]
T = TypeVar("T")
R = TypeVar("R")
_QUESTION_TOKENS = 200


class _Judge:
    def __init__(self, model: Model, prompts: Prompts, rubric: Rubric, votes: int) -> None:
        self.model, self.rubric, self._prompts = model, rubric, prompts
        self._selector = selector_for(model, prompts, votes)

    @property
    def method(self) -> str:
        return "likelihood" if self.model.capabilities.probabilities else "votes"

    def _fits(self, prompt: Prompt) -> bool:
        """A verdict on part of a dialogue would pass for one on all of it, so nothing is cut."""
        limit = self.model.capabilities.context_tokens
        size = sum(self.model.count_tokens(message.content) for message in prompt.messages)
        if limit and size + _QUESTION_TOKENS > limit:
            say_once(f"Some texts are too long for {self.model.name}. Their verdicts are missing.")
            return False
        return True

    async def _ask(
        self, name: str, shown: Prompt, noun: str, options: Sequence[Option], seed: int, pair: bool
    ) -> Decision | None:
        wording = self._prompts.render(
            "judge/ask", criterion=self.rubric.criteria[name], noun=noun, pair=pair
        )
        try:
            return await self._selector.choose(
                Question(name, shown, wording.messages[0].content, tuple(options)), seed
            )
        except (OutputError, ServiceError) as error:
            if isinstance(error, ServiceError) and error.fatal:
                raise
            say_once(f"A verdict is missing: {error}")
            return None


class RubricJudge(_Judge):
    def __init__(self, model: Model, prompts: Prompts, rubric: Rubric) -> None:
        super().__init__(model, prompts, rubric, votes=3)

    async def rate(
        self,
        judged: Sequence[Turn],
        responder: str,
        context: Sequence[Turn] = (),
        seed: int = 0,
        only: Sequence[str] = (),
    ) -> dict[str, float | None]:
        """The expected level on each criterion, from 1 up. `judged` is a dialogue or a reply to `context`."""
        shown = self._prompts.render(
            "judge/rate", context=blinded(context, responder), judged=blinded(judged, responder)
        )
        scores: dict[str, float | None] = dict.fromkeys(only or self.rubric.criteria)
        for name in scores if self._fits(shown) else ():  # in turn, so that each finds the transcript cached
            levels = [Option(str(n), text) for n, text in enumerate(self.rubric.criteria[name].levels, 1)]
            noun = "reply" if context else self.rubric.noun
            if decision := await self._ask(name, shown, noun, levels, seed, pair=False):
                scores[name] = sum(int(level) * share for level, share in decision.probabilities.items())
        return scores

    def metrics(self) -> list["JudgedMetric"]:
        """Each criterion as a `Metric` of one utterance."""
        return [JudgedMetric(name, criterion, self) for name, criterion in self.rubric.criteria.items()]


@dataclass(frozen=True)
class JudgedMetric:
    name: str
    criterion: Criterion
    judge: RubricJudge
    better: Better = "higher"

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        async def value(each: Utterance) -> float | None:
            return (await self.judge.rate([each.turn], each.turn.speaker, each.context, only=[self.name]))[
                self.name
            ]

        return await judge_all(value, utterances)

    def advice(self, value: float, target: float) -> str:
        return f"Make this more true: {self.criterion.statement}"


class PairwiseJudge(_Judge):
    """The majority of three readings in shuffled order (skill-of-mind, section 4.3).

    The first two are in opposite orders, so that a judge who always picks one place cannot decide alone.
    """

    def __init__(self, model: Model, prompts: Prompts, rubric: Rubric) -> None:
        super().__init__(model, prompts, rubric, votes=1)

    async def compare(
        self,
        first: Sequence[Turn],
        second: Sequence[Turn],
        responders: tuple[str, str],
        context: Sequence[Turn] = (),
        seed: int = 0,
    ) -> dict[str, Verdict | None]:
        """On each criterion, the better of two dialogues, or of two replies to `context`."""
        sides = {"first": blinded(first, responders[0]), "second": blinded(second, responders[1])}
        if sides["first"] == sides["second"]:
            return dict.fromkeys(self.rubric.criteria, "tie")
        noun = "reply" if context else self.rubric.noun
        rng = random.Random(derive(seed, "order"))
        orders = [rng.sample(list(sides), 2) for _ in range(2)]
        orders.insert(1, orders[0][::-1])
        readings: dict[str, list[float]] = {name: [] for name in self.rubric.criteria}
        # From probabilities a third reading would repeat an earlier one, so they break the tie themselves.
        for number, (one, other) in enumerate(orders[:2] if self.method == "likelihood" else orders):
            shown = self._prompts.render(
                "judge/compare",
                context=blinded(context, responders[0]),
                first=sides[one],
                second=sides[other],
            )
            options = [Option(f"place_{n}", f"The {place} {noun}") for n, place in enumerate(sides)]
            for name, made in readings.items() if self._fits(shown) else ():
                if len(made) == 2 and made[0] == made[1]:
                    continue
                if decision := await self._ask(name, shown, noun, options, derive(seed, number), pair=True):
                    made.append(decision.probabilities["place_0" if one == "first" else "place_1"])
        return {name: _majority(made) for name, made in readings.items()}


def _majority(readings: Sequence[float]) -> Verdict | None:
    """Each reading is the first side's share: a vote of 0 or 1, or a probability."""
    if len(readings) < 2:
        return None
    share = sum(readings) / len(readings)
    return "tie" if math.isclose(share, 0.5) else "first" if share > 0.5 else "second"


def win_rate(
    verdicts: Sequence[Verdict | None], by: Sequence[str] | None = None, seed: int = 0
) -> Estimate | None:
    """The first side's share of wins, a tie counting as half. `by` gives each verdict's dialogue."""
    return mean([{"first": 1, "second": 0, "tie": 0.5, None: None}[each] for each in verdicts], by, seed)


async def judge_all(
    judge: Callable[[T], Awaitable[R]], items: Sequence[T], concurrency: int = 8, doing: str = "Judging"
) -> list[R]:
    """`judge` of each item, a few at a time. An error stops the rest."""
    slots, tick, done = asyncio.Semaphore(concurrency), Ticker(doing), 0

    async def one(item: T) -> R:
        nonlocal done
        async with slots:
            result = await judge(item)
        done += 1
        tick(done, len(items))
        return result

    return await together(map(one, items))
