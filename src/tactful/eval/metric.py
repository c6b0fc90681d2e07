"""A metric is a value plus advice. The report, the benchmarks and the refine loop all take the same ones."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from tactful.dialogue import Dialogue, Turn

Better = Literal["higher", "lower", "closer"]
"""`closer` means nearer to a reference value, from either side."""


@dataclass(frozen=True)
class Utterance:
    """A turn in its context."""

    turn: Turn
    context: Sequence[Turn] = ()
    """The turns before it."""
    topic: str | None = None

    @property
    def text(self) -> str:
        return self.turn.text


def utterances(dialogue: Dialogue, speaker: str | None = None) -> list[Utterance]:
    """Each turn of a dialogue, or each by `speaker`, in its context."""
    return [
        Utterance(turn, dialogue.turns[:at], dialogue.topic)
        for at, turn in enumerate(dialogue.turns)
        if speaker in (None, turn.speaker)
    ]


class Metric(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def better(self) -> Better: ...

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        """One value for each utterance; None, never zero, where the metric does not apply."""
        ...

    def advice(self, value: float, target: float) -> str:
        """An instruction to a writer that would move an utterance from `value` towards `target`."""
        ...


@dataclass(frozen=True)
class FunctionMetric:
    """Any function of an utterance, plain or async, as a metric."""

    name: str
    function: Callable[[Utterance], float | Awaitable[float | None] | None]
    better: Better = "higher"
    to_raise: str = ""
    """The advice when the value is too low."""
    to_lower: str = ""

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        return list(await asyncio.gather(*map(self._value, utterances)))

    async def _value(self, utterance: Utterance) -> float | None:
        result = self.function(utterance)
        value = await result if inspect.isawaitable(result) else result
        return None if value is None or not math.isfinite(value) else float(value)

    def advice(self, value: float, target: float) -> str:
        too_low = value < target if self.better == "closer" else self.better == "higher"
        default = f"{'Increase' if too_low else 'Reduce'} its {self.name.replace('_', ' ')}."
        return (self.to_raise if too_low else self.to_lower) or default


async def score(metrics: Sequence[Metric], utterances: Sequence[Utterance]) -> list[dict[str, float | None]]:
    """For each utterance, every metric's value by name."""
    columns = {metric.name: await metric.values(utterances) for metric in metrics}
    return [{name: values[at] for name, values in columns.items()} for at in range(len(utterances))]
