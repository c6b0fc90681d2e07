"""Writes the missing turn of a dialogue."""

import json
import re
from collections.abc import Sequence

from pydantic import Field

from tactful.agents.reviser import Guidance
from tactful.agents.writer import Writing
from tactful.corpora.gaps import Gap
from tactful.dialogue import Turn
from tactful.documents import Section
from tactful.errors import OutputError
from tactful.models import Completion, Model, Prompt, Sampling
from tactful.prompts import Prompts
from tactful.prompts.clipping import clipped
from tactful.seeds import derive

LEAST_WORDS = 12
"""In place of a long turn, the pattern demands this many words. A small model would often just agree."""
_INSTRUCTION_TOKENS = 250
_PLACEHOLDER = re.compile(r"[\[{<(]\s*(gap|missing[ _]?(turn|part)?)\s*[\]}>)]", re.IGNORECASE)
_WHOLE_SENTENCES = re.compile(r".*(?:[.!?]['’\"”)]?(?=\s|$)|[。！？])", re.DOTALL)  # noqa: RUF001


class Completing(Section):
    """The `completing` section of a settings file."""

    role: str | None = None
    """Whose turns are removed. The default is the corpus's explainer, supporter or assistant."""
    min_words: int = Field(30, ge=0)
    """l: a turn is removed if it has more words than this."""
    window: int = Field(2, ge=1, le=100)
    """w: the turns kept on each side."""
    topic: bool = False
    """Name the dialogue's topic in the prompt."""
    speakers: bool = False
    """Say who the speakers are."""
    open_end: bool = False
    """Hide the turns after the gap."""
    max_tokens: int = Field(96, ge=24, le=4096)
    control: bool = False
    """After refining, also resample at the same budget with no advice, for comparison."""


class Completer:
    def __init__(self, model: Model, prompts: Prompts, settings: Completing, writing: Writing) -> None:
        self._model, self._prompts, self._settings, self._writing = model, prompts, settings, writing

    async def fill(self, gap: Gap, guidance: Guidance, seed: int) -> Turn:
        """The first usable draft. `meta.drafts` says how many it took."""
        prompt, prefill = self._prompt(gap, guidance), self._model.capabilities.prefill
        word, rest = r'[^ "“”\n\r\[\]{}]+', r'[^"“”\n\r\[\]{}]*'
        least = LEAST_WORDS if len((gap.original or "").split()) > LEAST_WORDS else 1
        for number in range(self._writing.drafts):
            sampling = Sampling(
                max_tokens=self._settings.max_tokens,
                temperature=self._writing.temperature,
                seed=derive(seed, number),
                stop=('"', "\n") if prefill else (),
                pattern=f'({word} ){{{least - 1}}}{word}{rest}"' if prefill else None,
                min_p=self._writing.min_p,
                no_repeat=5,
            )
            [completion] = await self._model.complete(prompt, sampling)
            if text := usable(completion, gap):
                return Turn(speaker=gap.speaker, text=text, meta={"drafts": number + 1})
        raise OutputError(
            f"{self._model.name} wrote no usable turn in {self._writing.drafts} drafts. "
            "Try a stronger model, or raise writing.drafts or completing.max_tokens."
        )

    def _prompt(self, gap: Gap, guidance: Guidance) -> Prompt:
        """The dialogue comes first and the guidance last, so that every round reuses the cached dialogue."""
        after = [] if self._settings.open_end else gap.after
        room = self._writing.history_tokens
        if context := self._model.capabilities.context_tokens:
            room = min(room, context - 2 * self._settings.max_tokens - _INSTRUCTION_TOKENS)
        each = self._share([*gap.before, *after], room)
        count = self._model.count_tokens
        return self._prompts.render(
            "complete/turn",
            speaker=gap.speaker,
            before=[(turn.speaker, clipped(turn.text, each, count, "end")) for turn in gap.before],
            after=[(turn.speaker, clipped(turn.text, each, count, "start")) for turn in after],
            topic=clipped(gap.topic, 60, count, "start") if gap.topic and self._settings.topic else None,
            listener=gap.level if self._settings.speakers else None,
            speakers=self._settings.speakers,
            long=gap.original is not None,
            prefill=self._model.capabilities.prefill,
            **guidance._asdict(),
        )

    def _share(self, turns: Sequence[Turn], room: int) -> int:
        """The most tokens that one turn may have, so that only the longest are cut."""
        lengths = sorted(self._model.count_tokens(turn.text) + 8 for turn in turns)
        for at, length in enumerate(lengths):
            if length * (len(lengths) - at) > room:
                return max(room // (len(lengths) - at) - 8, 8)
            room -= length
        return max(lengths, default=0)


def usable(completion: Completion, gap: Gap) -> str | None:
    """The turn alone, without what models wrap around it; None if there is no new, whole turn."""
    text = re.sub(r"^```\w*|```$", "", completion.text.strip()).strip()
    if text.startswith("{"):
        try:
            [text] = [value for value in json.loads(text).values() if isinstance(value, str)]
        except (ValueError, RecursionError):
            return None
    names = "|".join(re.escape(turn.speaker) for turn in [*gap.before, *gap.after]) or "(?!)"
    own = re.escape(gap.speaker)
    if tag := re.search(rf"^[\s*]*{own}[\s*]*:[\s*]*", text, re.IGNORECASE | re.MULTILINE):
        text = text[tag.end() :]
    text, *more = re.split(rf"(?:\n|(?<=[.!?\"]) )[\s*]*(?:{names}|{own})[\s*]*:", text, flags=re.IGNORECASE)
    if quoted := re.fullmatch(r'\s*["“]([^"“”]*)["”]?\s*(\n.*)?', text, re.DOTALL):
        text = quoted[1]
    text = " ".join(text.split())
    if not completion.finished and not more:
        text = whole[0] if (whole := _WHOLE_SENTENCES.match(text)) else ""
    copied = _words(text) in [_words(turn.text) for turn in [*gap.before, *gap.after]]
    return None if copied or not _words(text) or _PLACEHOLDER.search(text) else text


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
