"""Skill-of-mind: from a scene to an explanation and a skill."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field

from tactful.dialogue import Record
from tactful.documents import validated
from tactful.models import Model, Prompt
from tactful.models.card import has_card, read_card
from tactful.policies.thanos.answers import EXPLANATION_TOKENS, Thought, ask
from tactful.policies.thanos.scenes import Scene, within
from tactful.policies.thanos.skills import SKILLS, name_of
from tactful.prompts import Prompts

KIND = "thanos"


class Habits(Record):
    """What a model is used to. An adapter's card has its own."""

    skills: tuple[str, ...] = Field(default=SKILLS, min_length=1)
    prompt_tokens: int = 2048
    answer_tokens: int = EXPLANATION_TOKENS
    recipe: dict[str, Any] = {}
    """Empty unless tactful trained it."""

    @classmethod
    def of(cls, model: str) -> Self:
        card = read_card(model) if has_card(model) else None
        return validated(cls, card.details, model) if card and card.kind == KIND else cls()


def plan_prompt(prompts: Prompts, scene: Scene, skills: Sequence[str]) -> Prompt:
    """The one prompt of training, planning and the benchmark."""
    return prompts.render("thanos/plan", skills=list(map(name_of, skills)), **scene.values())


@dataclass(frozen=True)
class Mind:
    model: Model
    prompts: Prompts
    habits: Habits

    async def think(
        self, scene: Scene, seed: int, temperature: float = 0.0, skills: Sequence[str] = ()
    ) -> Thought:
        """`skills` replaces the model's own list."""
        skills, answer = skills or self.habits.skills, self.habits.answer_tokens
        tokens = self.habits.prompt_tokens
        prompt = within(
            self.model, tokens, answer, scene, lambda part: plan_prompt(self.prompts, part, skills)
        )
        return await ask(self.model, self.prompts, prompt, skills, seed, temperature, answer)
