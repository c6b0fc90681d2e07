"""What a speaker knows just before a turn: the social context, and the turns so far."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.models import Model, Prompt
from tactful.prompts import Prompts

SPARE_TOKENS = 128
"""Kept free in a model's context, for the chat template and for the skill after an explanation."""


class NoRoom(InputError):
    """Not even an empty scene fits."""


class Scene(NamedTuple):
    context: str
    turns: Sequence[Turn]
    speaker: str

    def values(self) -> dict[str, Any]:
        """For a template. Nobody's words can start a line or a heading of their own."""
        return {
            "context": "\n".join(line.lstrip("# \t") for line in self.context.splitlines()),
            "lines": [(_shown(turn.speaker), " ".join(turn.text.split())) for turn in self.turns],
            "speaker": _shown(self.speaker),
        }


def scene_before(dialogue: Dialogue, at: int, prompts: Prompts) -> Scene:
    """The scene of turn `at`, which is not in it."""
    turn, meta = dialogue.turns[at], dialogue.meta
    personas = meta.get("personas")
    context = social_context(
        prompts,
        turn.speaker,
        given=meta.get("social_context"),
        situation=dialogue.topic,
        emotion=meta.get("emotion_type") or meta.get("emotion"),
        personas=personas if isinstance(personas, dict) else {},
        rules=turn.meta.get("rules_of_thumb"),
    )
    return Scene(context, dialogue.turns[:at], turn.speaker)


def social_context(prompts: Prompts, speaker: str, **facts: Any) -> str:
    blank: dict[str, Any] = {"given": None, "situation": None, "emotion": None, "personas": {}, "rules": None}
    return prompts.render("thanos/context", **blank | facts, speaker=_shown(speaker)).messages[0].content


def fitted(scene: Scene, fits: Callable[[Scene], bool]) -> Scene:
    """As much as `fits`. Old turns go first; then the start of the context or of the last turn."""
    if fits(scene):
        return scene
    turns = scene.turns
    start = bisect_left(range(len(turns) - 1), True, key=lambda at: fits(scene._replace(turns=turns[at:])))
    scene = scene._replace(turns=turns[start:])
    while not fits(scene):
        said = scene.turns[-1].text if scene.turns else ""
        if not said and not scene.context:
            raise NoRoom(
                "The token limit leaves no room for the dialogue. Use a model with a longer context."
            )
        if len(scene.context) >= len(said):
            scene = scene._replace(context=_end_of(scene.context))
        else:
            scene = scene._replace(turns=[scene.turns[-1].model_copy(update={"text": _end_of(said)})])
    return scene


def within(model: Model, tokens: int, answer: int, scene: Scene, render: Callable[[Scene], Prompt]) -> Prompt:
    """The prompt for as much of `scene` as `tokens`, and the model's context, can hold."""
    if model.capabilities.context_tokens:
        tokens = min(tokens, model.capabilities.context_tokens - answer - SPARE_TOKENS)

    def fits(part: Scene) -> bool:
        return sum(model.count_tokens(message.content) for message in render(part).messages) <= tokens

    return render(fitted(scene, fits))


def _end_of(text: str) -> str:
    return text[len(text) // 4 + 1 :]


def _shown(speaker: str) -> str:
    name = " ".join(speaker.split()).lstrip("# ")
    return name[:1].upper() + name[1:]
