"""Writes, in hindsight, the explanation and the skill behind turns of real dialogues."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from tactful.dialogue import Dialogue
from tactful.models import Model, Prompt, open_model
from tactful.policies.thanos.answers import Thought, ask
from tactful.policies.thanos.scenes import Scene, scene_before, within
from tactful.policies.thanos.skills import NAMES, SKILLS, name_of
from tactful.prompts import Prompts
from tactful.runs import Item, Job, Worker, digest
from tactful.seeds import derive
from tactful.training.targets import Target

INSTRUCTION_TOKENS = 256
"""Added to `writing.history_tokens` for the rest of the prompt."""


@dataclass(frozen=True, kw_only=True)
class Annotation(Job):
    kind: ClassVar[str] = "annotate"
    noun: ClassVar[str] = "annotations"

    targets: list[Target]
    """All of the corpus's, in the order in which they are drawn."""
    relabel: bool = False
    """Choose among the 39 skills even where the corpus has a label."""
    min_quality: int | None = None

    def id(self, number: int) -> str:
        return self.targets[number].id

    def identity(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "corpus": digest({target.dialogue.id: target.dialogue for target in self.targets}.values()),
            "targets": digest(sorted(target.id for target in self.targets)),
            "model": settings.model.name,
            "seed": settings.seed,
            "history_tokens": settings.writing.history_tokens,
            "max_tokens": settings.writing.max_tokens,
            "relabel": self.relabel,
            "min_quality": self.min_quality,
            "judge": self.min_quality and settings.model_for("judge").name,
            "prompts": Prompts(settings.prompts).digest(["thanos"]),
        }

    async def start(self) -> Worker:
        prompts, model = Prompts(self.settings.prompts), await open_model(self.settings.model)

        async def annotate(item: Item) -> Dialogue:
            target = self.targets[item.number]
            return await self._annotate(model, prompts, target, item)

        return Worker(annotate, {"annotator": model})

    async def _annotate(self, model: Model, prompts: Prompts, target: Target, item: Item) -> Dialogue:
        kept = "" if self.relabel else target.skill

        def render(scene: Scene) -> Prompt:
            prompt = prompts.render(
                "thanos/annotate",
                **scene.values(),
                reply=" ".join(target.turn.text.split()),
                skill=kept and name_of(kept),
                skills=NAMES.values(),
            )
            # Left alone, a small model describes the speaker from outside.
            return replace(prompt, prefill="I" if model.capabilities.prefill else "")

        writing = self.settings.writing
        tokens = writing.history_tokens + INSTRUCTION_TOKENS + model.count_tokens(target.turn.text)
        scene = scene_before(target.dialogue, target.at, prompts)
        prompt = within(model, tokens, writing.max_tokens, scene, render)
        seed, heat = derive(self.settings.seed, item.id, item.attempt), 0.7 if item.attempt else 0.0
        thought = await ask(
            model, prompts, prompt, [kept] if kept else SKILLS, seed, heat, writing.max_tokens
        )
        return _record(target, thought, bool(kept), model.name)


def _record(target: Target, thought: Thought, kept: bool, annotator: str) -> Dialogue:
    turn = target.turn
    by_model = not kept or turn.decisions or "skill" in turn.meta.get("model_labelled", ())
    meta = {name: value for name, value in turn.meta.items() if kept or name != "skills"} | {
        "explanation": thought.explanation,
        "model_labelled": ["skill", "explanation"] if by_model else ["explanation"],
        "annotator": annotator,
    }
    labels = {} if kept else {"skill": thought.skill, "strategy": None, "decisions": []}
    return _sub_dialogue(target, meta=meta, **labels)


def _sub_dialogue(target: Target, **changes: Any) -> Dialogue:
    dialogue = target.dialogue
    return dialogue.model_copy(
        update={
            "id": target.id,
            "end_reason": None,
            "turns": [*dialogue.turns[: target.at], target.turn.model_copy(update=changes)],
            "meta": dialogue.meta | {"cut_from": target.source, "ends_with_target": True},
        }
    )
