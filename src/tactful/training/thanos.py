"""Trains a Thanos adapter: from a scene to `explanation [RESULT SKILL] skill`."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

from tactful.corpora import load
from tactful.errors import InputError
from tactful.models.card import Card
from tactful.policies.thanos.answers import Thought, write_answer
from tactful.policies.thanos.mind import KIND, Habits, plan_prompt
from tactful.policies.thanos.scenes import NoRoom, Scene, fitted, scene_before
from tactful.policies.thanos.skills import vocabulary
from tactful.prompts import Prompts
from tactful.training.lora import Encoder, Example, tuned
from tactful.training.presets import Recipe
from tactful.training.saved import origin, write_card
from tactful.training.targets import Target, explained, sample

log = logging.getLogger(__name__)


def train_thanos(
    sources: Sequence[str],
    out: Path,
    recipe: Recipe,
    prompts: Prompts,
    count: int | None = None,
    seed: int = 0,
) -> Card | None:
    """The card of the adapter in `out`; None in all but the first process of `accelerate launch`."""
    corpora = {source: load(source) for source in sources}
    targets = [target for dialogues in corpora.values() for target in explained(dialogues)]
    if not targets:
        raise InputError(
            f"No turn in {', '.join(sources)} has both a skill and an explanation. "
            "Write them with `tactful annotate CORPUS --out DIR`, and train on DIR."
        )
    targets = sample(targets, count, seed)
    skills = vocabulary(target.skill for target in targets)
    encoder, rng = Encoder(recipe.model), random.Random(seed)
    # Each example lists the skills in an order of its own, so that the model learns names and not places.
    examples = [
        example(target, rng.sample(skills, len(skills)), encoder, prompts, recipe.max_tokens)
        for target in targets
    ]
    log.info("Training %s on %d examples with %d skills.", recipe.model, len(examples), len(skills))
    with tuned(KIND, recipe, examples, out, seed) as tuner:
        if not tuner:
            return None
        habits = Habits(
            skills=skills,
            prompt_tokens=recipe.max_tokens - min(each.targets for each in examples),
            answer_tokens=max(each.targets for each in examples),
        )
        details = habits.model_dump() | {
            "model_labelled_skills": sum("skill" in t.turn.meta.get("model_labelled", ()) for t in targets),
            "annotators": sorted(
                {str(t.turn.meta["annotator"]) for t in targets if "annotator" in t.turn.meta}
            ),
            **tuner.summary(),
        }
        card = Card(kind=KIND, origins=[origin(*each) for each in corpora.items()], details=details)
        write_card(out, card)
    return card


def example(target: Target, skills: Sequence[str], encoder: Encoder, prompts: Prompts, limit: int) -> Example:
    """The whole answer, after as much of the scene as `limit` leaves room for."""
    answer = write_answer(Thought(target.explanation, target.skill))

    def encode(scene: Scene) -> Example:
        return encoder.answered(plan_prompt(prompts, scene, skills), answer)

    try:
        scene = scene_before(target.dialogue, target.at, prompts)
        return encode(fitted(scene, lambda part: len(encode(part).tokens) <= limit))
    except NoRoom:
        raise InputError(
            f"{target.dialogue.id}: instructions and answer alone pass {limit} tokens. Raise --max-tokens."
        ) from None
