"""Phrase rules first, then the model's judgement."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence

from tactful.agents.crisis.judgement import Judge
from tactful.agents.crisis.rules import built_in_rules
from tactful.dialogue import Turn
from tactful.models import Model
from tactful.models.together import together
from tactful.prompts import Prompts
from tactful.sync import once

RECENT_TURNS = 8
CONTEXT_WORDS = 40
"""A shorter message is judged with the same person's earlier words in front of it, up to this length."""
PASSAGE_WORDS = 200
"""A longer message is judged in parts, so that none of it goes unread."""
MAX_PASSAGES = 24
"""Enough for the longest message that a supporter takes. It bounds the cost of many unanswered ones."""
WORD_LETTERS = 12
"""A longer run without a space counts as several words, as in scripts that have no spaces."""


class CrisisScreen:
    """`await screen(turns)` says why the newest messages are a sign of crisis, or gives None.

    The rules come first and need no model. If they find nothing and the model fails, its error is raised:
    a message that was not screened gets no reply.
    """

    def __init__(self, model_getter: Callable[[], Awaitable[Model]] | None, prompts: Prompts) -> None:
        """Without `model_getter`, only the rules run."""
        self._rules = built_in_rules()

        async def calibrated() -> Judge:
            assert model_getter
            judge = Judge(await model_getter(), prompts)
            await judge.calibrate()
            return judge

        self.judge = once(calibrated) if model_getter else None

    async def __call__(self, turns: Sequence[Turn]) -> str | None:
        if not turns:
            return None
        person, start = turns[-1].speaker, len(turns)
        while start and turns[start - 1].speaker == person:
            start -= 1
        new, before = [turn.text for turn in turns[start:]], turns[max(start - RECENT_TURNS, 0) : start]
        # What led to a hand-off has had its answer. Reading it again would repeat the hand-off for ever.
        answered = max((at + 1 for at, turn in enumerate(before) if turn.meta.get("crisis")), default=0)
        earlier = [turn.text for turn in before[answered:] if turn.speaker == person]
        question = before[-1].text if before[answered:] else ""
        reason = await asyncio.to_thread(self._rules.check, new, earlier, question, handed_off=answered > 0)
        if reason or not self.judge:
            return reason
        judge = await self.judge()
        return next(filter(None, await together(map(judge.check, passages(new, earlier)))), None)


def passages(new: Sequence[str], earlier: Sequence[str]) -> list[str]:
    words, context = _words(new), _words(earlier)
    words = context[max(len(context) + len(words) - CONTEXT_WORDS, 0) :] + words
    # Each part starts a little before the last one ended, in case a sentence lies across the cut.
    starts = range(0, max(len(words) - CONTEXT_WORDS // 2, 1), PASSAGE_WORDS - CONTEXT_WORDS // 2)
    return ["".join(words[at : at + PASSAGE_WORDS]).strip() for at in starts[-MAX_PASSAGES:]]


def _words(messages: Sequence[str]) -> list[str]:
    return re.findall(rf"\S{{1,{WORD_LETTERS}}} ?", " ".join(" ".join(messages).split()) + " ")
