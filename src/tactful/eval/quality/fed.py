"""FED (Mehri and Eskenazi 2020): a turn is good if pleased follow-ups are likelier than annoyed ones.

Every aspect reads the same pass over the follow-ups, and higher is always better.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Literal

from tactful.dialogue import Dialogue
from tactful.documents import Section, read_yaml, validated
from tactful.errors import InputError
from tactful.eval.metric import Better, Utterance, utterances
from tactful.eval.quality.settings import Arithmetic
from tactful.models import Model, defuse
from tactful.prompts.clipping import clipped

OVERALL = "overall"
CONTEXT_TOKENS = 512
DIALOGUE_TURNS = 6
"""A dialogue's score is the mean over this many of the rated speaker's turns, the newest."""
_KEPT = 4096
_END = "<|endoftext|>"

Scores = dict[str, float]


class Aspect(Section):
    level: Literal["turn", "dialogue", "both"]
    """Where FED's raters were asked about it."""
    positive: list[str]
    negative: list[str]
    advice: str


@cache
def aspects() -> dict[str, Aspect]:
    """The 18 aspects, then `overall`."""
    path = Path(__file__).with_name("fed.yaml")
    return {name: validated(Aspect, each, path) for name, each in read_yaml(path).items()}


class Fed:
    def __init__(
        self,
        model: Callable[[], Awaitable[Model]],
        arithmetic: Arithmetic = "follow_up",
        names: Sequence[str] | None = None,
    ) -> None:
        """Only the follow-ups of the aspects in `names` are scored."""
        self._open, self._arithmetic = model, arithmetic
        self._aspects = aspects() if names is None else {name: aspects()[name] for name in names}
        lines = (line for each in self._aspects.values() for line in (*each.positive, *each.negative))
        self._follow_ups = list(dict.fromkeys(lines))
        self._known: OrderedDict[str, Scores] = OrderedDict()

    def metrics(self) -> list["FedMetric"]:
        return [FedMetric(name, self) for name in self._aspects]

    async def model(self) -> Model:
        model = await self._open()
        if not model.capabilities.scoring:
            raise InputError(
                f"FED needs the probability of a given text, which {model.name} does not offer. "
                "Score with an embedded model or a vLLM server."
            )
        return model

    async def of_turn(self, utterance: Utterance) -> Scores | None:
        """Every aspect, judged by what the other side would say next. An empty turn has no score."""
        if not utterance.text.strip():
            return None
        model = await self.model()
        context = self._context(utterance, model)
        scores = self._known.get(context)
        if scores is None:
            likelihood = dict(zip(self._follow_ups, await self._likelihoods(context, model), strict=True))
            scores = self._known[context] = {
                name: fmean(likelihood[line] for line in each.positive)
                - fmean(likelihood[line] for line in each.negative)
                for name, each in self._aspects.items()
            }
            if len(self._known) > _KEPT:
                self._known.popitem(last=False)
        return scores

    async def of_dialogue(self, dialogue: Dialogue, speaker: str) -> Scores | None:
        turns = [await self.of_turn(each) for each in utterances(dialogue, speaker)[-DIALOGUE_TURNS:]]
        scored = [each for each in turns if each]
        return {name: fmean(each[name] for each in scored) for name in self._aspects} if scored else None

    def _context(self, utterance: Utterance, model: Model) -> str:
        """The newest turns that fit, up to where the follow-up begins."""
        room = min(CONTEXT_TOKENS, (model.capabilities.context_tokens or CONTEXT_TOKENS * 2) // 2)
        lines: list[str] = []
        for turn in reversed([*utterance.context[-room:], utterance.turn]):
            text = defuse(" ".join(turn.text.split()))
            text = text if lines else clipped(text, room - 8, model.count_tokens, keep="end")
            if self._arithmetic == "original":
                line = f"{_END} {text} "
            else:
                line = f"{'B' if turn.speaker == utterance.turn.speaker else 'A'}: {text}\n"
            room -= model.count_tokens(line)
            if room < 0 and lines:
                break
            lines.append(line)
        return "".join(reversed(lines)) + (_END if self._arithmetic == "original" else "A:")

    async def _likelihoods(self, context: str, model: Model) -> list[float]:
        """Each follow-up's mean log-probability per token."""
        tokens = await model.score(context, [f" {line}" for line in self._follow_ups])
        if self._arithmetic == "follow_up":
            return [fmean(each) for each in tokens]
        # The original averages over the context too, so a long one drowns the follow-up.
        [before] = await model.score(_END, [context.removeprefix(_END)])
        return [fmean([*before, *each]) for each in tokens]


@dataclass(frozen=True)
class FedMetric:
    name: str
    fed: Fed
    better: Better = "higher"

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        scored = await asyncio.gather(*map(self.fed.of_turn, utterances))
        return [each[self.name] if each else None for each in scored]

    def advice(self, value: float, target: float) -> str:
        return aspects()[self.name].advice
