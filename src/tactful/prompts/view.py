"""What one side sees: fixed text, then a transcript that only grows, so that caches compute it once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tactful.dialogue import Turn
from tactful.errors import ServiceError
from tactful.frameworks import Framework
from tactful.frameworks.schema import Speaker
from tactful.models import Model, Prompt
from tactful.prompts import Prompts

WINDOW_STEP = 8
"""Old turns go this many at a time, since each drop makes the whole transcript new to a cache."""
LINE_TOKENS = 16
"""Allowed for the name and cue before each turn."""


class View:
    def __init__(
        self,
        framework: Framework,
        speaker: Speaker,
        model: Model,
        prompts: Prompts,
        history: int,
        reserve: int,
    ) -> None:
        """`history` bounds the transcript's tokens; `reserve` is kept free for what follows it."""
        self.framework, self.speaker, self.model, self.prompts = framework, speaker, model, prompts
        self._history, self._reserve = history, reserve
        self._names = {each.id: each.name for each in (framework.user, framework.agent)}
        # One turn asks several questions about the same transcript.
        self._scene, self._transcript = lru_cache(256)(self._set), lru_cache(256)(self._write)

    def of(self, turns: Sequence[Turn], brief: Mapping[str, str] | None = None) -> Prompt:
        """The scene and the newest turns that fit. `brief` is what this side alone knows."""
        scene = self._scene(tuple((brief or {}).items()))
        room = self._history
        if context := self.model.capabilities.context_tokens:
            fixed = sum(self.model.count_tokens(message.content) for message in scene.messages)
            room = min(room, context - fixed - self._reserve)
            if room < 2 * LINE_TOKENS:
                raise ServiceError(
                    f"A context of {context:,} tokens leaves {self.model.name} no room for turns."
                )
        lines = tuple(
            (
                self._names.get(turn.speaker, turn.speaker),
                turn.meta.get("cue") if turn.speaker == self.speaker.id else None,
                turn.text,
            )
            for turn in self._newest(turns, room)
        )
        return self._transcript(scene, lines)

    def _set(self, brief: tuple[tuple[str, str], ...]) -> Prompt:
        return self.prompts.render(
            "speak/scene", framework=self.framework, speaker=self.speaker, brief=dict(brief)
        )

    def _write(self, scene: Prompt, lines: tuple[tuple[str, str | None, str], ...]) -> Prompt:
        return self.prompts.extend(
            scene, "speak/transcript", lines=lines, prefill=self.model.capabilities.prefill
        )

    def next_question(self) -> str:
        return self.prompts.render("plan/next", framework=self.framework).messages[0].content

    def _newest(self, turns: Sequence[Turn], room: int) -> Sequence[Turn]:
        start, left = len(turns), room
        while start and (left := left - LINE_TOKENS - self.model.count_tokens(turns[start - 1].text)) >= 0:
            start -= 1
        if turns and start == len(turns):  # even the last turn is too long, so its end stands for it
            text = turns[-1].text
            while self.model.count_tokens(text) > room - LINE_TOKENS:
                text = text[len(text) // 4 + 1 :]
            return [turns[-1].model_copy(update={"text": text})]
        stepped = -(-start // WINDOW_STEP) * WINDOW_STEP
        return turns[stepped if len(turns) - stepped >= WINDOW_STEP // 2 else start :]
