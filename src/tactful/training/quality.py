"""ThanosBench's filter: a judge rates each whole dialogue's overall quality from 1 to 5."""

import asyncio
import logging
from collections.abc import Sequence

from tactful.errors import InputError
from tactful.eval.judges import RubricJudge, judge_all
from tactful.eval.rubric import load_rubric
from tactful.models import Model
from tactful.prompts import Prompts
from tactful.seeds import derive
from tactful.training.targets import Target

log = logging.getLogger(__name__)


class QualityFilter:
    def __init__(self, judge: Model, prompts: Prompts, minimum: float, seed: int) -> None:
        self._judge = RubricJudge(judge, prompts, load_rubric("conversation"))
        self.minimum, self._seed = minimum, seed
        self._ratings: dict[str, asyncio.Future[dict[str, float | None]]] = {}

    async def rate(self, target: Target) -> float | None:
        """The rating of the target's dialogue, made once however many targets it has."""
        dialogue = target.dialogue
        if dialogue.id not in self._ratings:
            seed = derive(self._seed, dialogue.id)
            rating = self._judge.rate(dialogue.turns, target.turn.speaker, seed=seed, only=["overall"])
            self._ratings[dialogue.id] = asyncio.ensure_future(rating)
        return (await self._ratings[dialogue.id])["overall"]

    async def keep(self, targets: Sequence[Target], concurrency: int) -> list[Target]:
        ratings = await judge_all(self.rate, targets, concurrency)
        kept = [each for each, rating in zip(targets, ratings, strict=True) if (rating or 0) >= self.minimum]
        if not kept:
            raise InputError(f"No dialogue was rated {self.minimum:g} or more. Lower --min-quality.")
        log.info("The quality filter kept %d of %d turns.", len(kept), len(targets))
        return kept
