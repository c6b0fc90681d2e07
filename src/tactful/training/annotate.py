"""Writes, in hindsight, the explanation and the skill behind turns of real dialogues."""

from dataclasses import dataclass
from typing import Any, ClassVar

from tactful.assemble.naming import known_as
from tactful.dialogue import Dialogue
from tactful.errors import OutputError
from tactful.models import Model, Prompt, open_model
from tactful.policies.thanos.answers import Thought, ask
from tactful.policies.thanos.scenes import Scene, scene_before, within
from tactful.policies.thanos.skills import NAMES, SKILLS, name_of
from tactful.prompts import Prompts
from tactful.runs import Item, Job, Worker, digest
from tactful.seeds import derive
from tactful.training.quality import QualityFilter
from tactful.training.targets import Target


@dataclass(frozen=True, kw_only=True)
class Annotation(Job):
    kind: ClassVar[str] = "annotate"
    noun: ClassVar[str] = "annotations"

    targets: list[Target]
    """All of the corpus's, in the order in which they are drawn."""
    relabel: bool = False
    """Choose among the 39 skills even where the corpus has a label."""
    min_quality: float | None = None

    def id(self, number: int) -> str:
        return self.targets[number].id

    def identity(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "corpus": digest({target.dialogue.id: target.dialogue for target in self.targets}.values()),
            "targets": digest(sorted(target.id for target in self.targets)),
            "model": known_as(settings.model),
            "seed": settings.seed,
            "history_tokens": settings.writing.history_tokens,
            "max_tokens": settings.writing.max_tokens,
            "relabel": self.relabel,
            "min_quality": self.min_quality,
            "judge": self.min_quality and known_as(settings.model_for("judge")),
            "prompts": Prompts(settings.prompts).digest(["thanos"]),
        }

    async def start(self) -> Worker:
        settings, prompts = self.settings, Prompts(self.settings.prompts)
        models = {"annotator": await open_model(settings.model)}
        quality = None
        if self.min_quality:
            judge = settings.model_for("judge")
            models["judge"] = models["annotator"] if judge == settings.model else await open_model(judge)
            quality = QualityFilter(models["judge"], prompts, self.min_quality, settings.seed)

        async def annotate(item: Item) -> Dialogue:
            target = self.targets[item.number]
            if quality:
                if (rating := await quality.rate(target)) is None:
                    raise OutputError(f"{models['judge'].name} gave its dialogue no rating.")
                meta = target.dialogue.meta | {"quality": rating, "filtered_out": rating < quality.minimum}
                target = target._replace(dialogue=target.dialogue.model_copy(update={"meta": meta}))
                if meta["filtered_out"]:  # recorded, so that a resumed run does not rate it again
                    return _sub_dialogue(target)
            return await self._annotate(models["annotator"], prompts, target, item)

        return Worker(annotate, models)

    async def _annotate(self, model: Model, prompts: Prompts, target: Target, item: Item) -> Dialogue:
        kept = "" if self.relabel else target.skill

        def render(scene: Scene) -> Prompt:
            return prompts.render(
                "thanos/annotate",
                **scene.values(),
                reply=" ".join(target.turn.text.split()),
                skill=kept and name_of(kept),
                skills=NAMES.values(),
                prefill=model.capabilities.prefill,
            )

        writing = self.settings.writing
        bare = render(Scene("", [], target.turn.speaker))
        tokens = writing.history_tokens + sum(model.count_tokens(each.content) for each in bare.messages)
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
    labels: dict[str, Any] = {} if kept else {"skill": thought.skill, "strategy": None, "decisions": []}
    return _sub_dialogue(target, meta=meta, **labels)


def _sub_dialogue(target: Target, **changes: Any) -> Dialogue:
    dialogue = target.dialogue
    # An explanation left on an earlier turn would be learned again with every later sub-dialogue.
    earlier = [
        turn.model_copy(
            update={"meta": {name: turn.meta[name] for name in turn.meta if name != "explanation"}}
        )
        for turn in dialogue.turns[: target.at]
    ]
    return dialogue.model_copy(
        update={
            "id": target.id,
            "end_reason": None,
            "turns": [*earlier, target.turn.model_copy(update=changes)],
            "meta": dialogue.meta | {"cut_from": target.source, "ends_with_target": True},
        }
    )
