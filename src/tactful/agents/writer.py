"""Draws one utterance: steered by a cue and an opening, constrained to its form, checked, and redrawn."""

import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from tactful.agents import checks
from tactful.agents.crisis.claims import claims_to_be_human
from tactful.documents import Section
from tactful.errors import OutputError
from tactful.frameworks.schema import Manner
from tactful.models import Prompt, Sampling
from tactful.policies.selectors import say_once
from tactful.prompts.view import View
from tactful.seeds import derive


class Writing(Section):
    """How utterances are drawn."""

    temperature: float = Field(1.0, ge=0, le=2)
    min_p: float = Field(0.06, ge=0, le=1)
    max_tokens: int = Field(72, ge=16, le=2048)
    drafts: int = Field(4, ge=1, le=32)
    """The budget for one utterance: a draft that is malformed or repeats an earlier turn is redrawn."""
    history_tokens: int = Field(2048, ge=64)
    """The most transcript that a prompt holds. The oldest turns go first."""
    fidelity: Path | None = None
    """A trained skill classifier. A draft in which it does not see the planned skill is redrawn."""


@dataclass(frozen=True)
class Written:
    text: str
    meta: dict[str, Any]
    """The `cue`; `drafts` when it took several; `flaw` when the budget ran out; `method` without prefill."""


class Writer:
    def __init__(self, view: View, settings: Writing) -> None:
        self.view, self._settings = view, settings
        both = (view.framework.user, view.framework.agent)
        self._names = [view.speaker.name, *(each.name for each in both if each is not view.speaker)]
        if not view.model.capabilities.prefill:
            say_once(f"{view.model.name} cannot continue a begun answer, so instructions steer its turns.")

    async def write(
        self,
        context: Prompt,
        manner: Manner,
        earlier: Sequence[str],
        seed: int,
        *,
        thought: str | None = None,
        template: str = "speak/turn",
        accept: Callable[[str], Awaitable[bool]] | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Written:
        """The first flawless draft or, when the budget is spent, the first that is at least well-formed.

        `on_text` gets the text in pieces, each as soon as it is sure to be part of the result.
        """
        sent = ""

        def send(text: str) -> None:
            nonlocal sent
            if on_text and len(text) > len(sent):
                on_text(text[len(sent) :])
                sent = text

        kept = None
        for number in range(self._settings.drafts):
            early = send if on_text and not accept else None
            draft = await self._draft(
                context, manner, earlier, derive(seed, number), thought, template, early
            )
            if draft and "flaw" not in draft.meta and accept and not await accept(draft.text):
                draft.meta["flaw"] = "skill"
            if draft and (kept is None or "flaw" not in draft.meta):
                kept = draft
            if kept and "flaw" not in kept.meta:
                break
        if kept is None:
            raise OutputError(
                f"{self.view.model.name} wrote no usable {self.view.speaker.id} turn in "
                f"{self._settings.drafts} drafts. Try a stronger model, or raise writing.drafts."
            )
        send(kept.text)
        return Written(kept.text, kept.meta | ({"drafts": number + 1} if number else {}))

    def _unsayable(self, text: str, thought: str | None) -> bool:
        posing = self.view.speaker is self.view.framework.agent and claims_to_be_human(text)
        return posing or checks.quotes(text, thought or "")

    async def _draft(
        self,
        context: Prompt,
        manner: Manner,
        earlier: Sequence[str],
        seed: int,
        thought: str | None,
        template: str,
        send: Callable[[str], None] | None,
    ) -> Written | None:
        rng, prefill = random.Random(seed), self.view.model.capabilities.prefill
        cue = rng.choice(manner.cue) if manner.cue else ""
        fresh = [each for each in manner.openings if not any(text.startswith(each) for text in earlier)]
        opening = (
            rng.choice(fresh or manner.openings) if manner.openings and rng.random() >= manner.free else ""
        )
        prompt = self.view.prompts.extend(
            context,
            template,
            name=self.view.speaker.name,
            cue=cue,
            opening=opening,
            thought=thought,
            form=manner.form,
            sentences=manner.sentences,
            prefill=prefill,
        )
        # Before anything is said, the task is to keep to the given facts, and not to vary.
        sampling = Sampling(
            max_tokens=self._settings.max_tokens,
            temperature=self._settings.temperature * (1 if earlier else 0.5),
            seed=seed,
            stop=('"', "\n") if prefill else (),
            pattern=checks.pattern(manner, bool(opening)) if prefill else None,
            min_p=self._settings.min_p,
            no_repeat=3 if earlier else 0,
        )
        begun = opening if prefill else ""

        def judge(text: str) -> tuple[str, str | None]:
            """The longest beginning without a flaw. More text can only lengthen it, so it can stream."""
            best: tuple[str, str | None] = ("", "empty")
            for part in checks.beginnings(
                begun + text, self._names, self.view.speaker.avoid, manner.sentences + 1
            ):
                if part == begun:
                    continue
                if self._unsayable(part, thought):
                    break
                if checks.repeats(part, earlier):
                    return best if best[0] else (part, "repeat")
                if checks.has_form(part, manner):
                    best = (part, None)
                elif best[1]:
                    best = (part, "form")
            return best

        def grown(text: str) -> None:
            part, flaw = judge(text.rpartition(" ")[0])  # the last word may yet grow: "3." into "3.5"
            if send and not flaw:
                send(part)

        [completion] = await self.view.model.complete(prompt, sampling, grown if send else None)
        text, flaw = judge(completion.text if completion.finished else completion.text.rpartition(" ")[0])
        meta = {"cue": cue, "flaw": flaw, "method": None if prefill else "instructions"}
        return Written(text, {key: value for key, value in meta.items() if value}) if text else None
