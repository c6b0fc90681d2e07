"""Every choice is one question: pick among these options. A selector answers it with a `Decision`."""

import logging
import math
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from statistics import fmean
from string import ascii_uppercase
from typing import Protocol

from tactful.dialogue import Decision
from tactful.errors import OutputError
from tactful.models import Model, Prompt, Sampling
from tactful.models.together import together
from tactful.prompts import Prompts
from tactful.seeds import derive, shares
from tactful.sync import once

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Option:
    id: str
    text: str
    word: str = ""
    """How the question's `lead` goes on for this option."""


@dataclass(frozen=True)
class Question:
    id: str
    context: Prompt
    """What the question is about. The question is added after it, so a prefix cache computes it once."""
    ask: str
    options: tuple[Option, ...]
    """At most 26."""
    lead: str = ""
    """A sentence for the options' words to complete, which is cheaper and surer than offering letters."""
    neutral: Prompt | tuple[Prompt, ...] = ()
    """A context that favours no option, or several that balance. The mean preference there is removed."""
    prior: Mapping[str, float] = field(default_factory=dict)
    evidence: float = 1.0
    """The power to which the model's preference is raised before the prior weighs in."""
    primed: bool = False
    """The context's examples make the words the likeliest next tokens, so a server's top few show them."""


class Selector(Protocol):
    async def choose(self, question: Question, seed: int = 0) -> Decision:
        """The likeliest option, the earlier one in a tie. Raises `OutputError` without a usable answer."""
        ...


class LikelihoodSelector:
    """Reads the options' probabilities, and samples nothing."""

    def __init__(self, model: Model, prompts: Prompts) -> None:
        self._model, self._prompts = model, prompts
        self._biases: dict[object, Callable[[], Awaitable[list[float | None]]]] = {}

    async def choose(self, question: Question, seed: int = 0) -> Decision:
        read, bias = await together([self._read(question, question.context), self._bias(question)])
        known = [value for value in read if value is not None]
        if not known:
            raise OutputError(f"{self._model.name} gave no option of {question.id!r} a probability.")
        # An option outside a server's top few is unknown: at most as likely as the least likely known one.
        floor = min((value for value in bias if value is not None), default=0.0)
        gains = [
            None if value is None else value - (floor if base is None else base)
            for value, base in zip(read, bias, strict=True)
        ]
        seen = [gain for gain in gains if gain is not None]
        unknown = min(seen) - math.log(10)
        odds = [math.exp((unknown if gain is None else gain) - max(seen)) for gain in gains]
        return _weighed(question, odds, "likelihood")

    async def _bias(self, question: Question) -> list[float | None]:
        if not question.neutral:
            return [0.0] * len(question.options)
        key = (question.neutral, question.ask, question.lead, question.options)
        if key not in self._biases:
            if len(self._biases) >= 1024:
                self._biases.clear()
            self._biases[key] = once(partial(self._read_bias, question))
        return await self._biases[key]()

    async def _read_bias(self, question: Question) -> list[float | None]:
        contexts = question.neutral if isinstance(question.neutral, tuple) else (question.neutral,)
        readings = await together(self._read(question, context) for context in contexts)
        known = ([value for value in values if value is not None] for values in zip(*readings, strict=True))
        return [fmean(values) if values else None for values in known]

    async def _read(self, question: Question, context: Prompt) -> list[float | None]:
        able = self._model.capabilities
        # Words can lie outside a server's top few tokens, so they are only read where any text can be scored.
        if question.lead and able.prefill and (able.scoring or question.primed):
            prompt = self._prompts.extend(
                context, "plan/lead", question=question, begun=bool(context.prefill)
            )
            return await self._model.weigh(prompt, [f" {each.word or each.id}" for each in question.options])
        return await self._model.weigh(*lettered(self._model, self._prompts, question, context))


class VoteSelector:
    """Samples labels. It is for models that show no probabilities, and cannot remove their bias."""

    def __init__(self, model: Model, prompts: Prompts, votes: int = 3) -> None:
        self._model, self._prompts, self._votes = model, prompts, votes

    async def choose(self, question: Question, seed: int = 0) -> Decision:
        labels = await sample_labels(
            self._model, self._prompts, question, question.context, self._votes, seed
        )
        if not question.prior:
            return tally(question, labels, "votes")
        votes = tally(question, labels, "votes").votes
        # Half a vote each keeps a few samples from overruling the prior.
        return _weighed(question, [count + 0.5 for count in votes.values()], "votes", votes)


def selector_for(model: Model, prompts: Prompts, votes: int = 3) -> Selector:
    """The best method that the model allows."""
    if model.capabilities.probabilities:
        return LikelihoodSelector(model, prompts)
    say_once(f"{model.name} shows no probabilities, so choices are made by sampled votes.")
    return VoteSelector(model, prompts, votes)


@cache
def say_once(notice: str) -> None:
    log.warning(notice)


def lettered(model: Model, prompts: Prompts, question: Question, context: Prompt) -> tuple[Prompt, list[str]]:
    """The question as multiple choice, and the text with which each option's answer begins."""
    letters = list(ascii_uppercase[: len(question.options)])
    prefill = model.capabilities.prefill
    options = list(zip(letters, question.options, strict=True))
    return prompts.extend(
        context, "plan/letters", question=question, options=options, prefill=prefill
    ), letters


async def sample_labels(
    model: Model, prompts: Prompts, question: Question, context: Prompt, count: int, seed: int
) -> list[str]:
    """The ids of up to `count` sampled answers. One that names no option is left out."""
    prompt, letters = lettered(model, prompts, question, context)
    sampling = Sampling(
        max_tokens=16, temperature=1.0, seed=derive(seed, question.id), n=count, choices=tuple(letters)
    )
    named = (read_label(each.text, question.options) for each in await model.complete(prompt, sampling))
    return [label for label in named if label]


def read_label(answer: str, options: Sequence[Option]) -> str | None:
    """The option that an answer names: by its letter, or else as the only one whose id or text it holds."""
    found = re.match(r"\W*(?:(?i:the answer is|answer|option)\W+)?([A-Z])(?:[^\w\s']|\s*$|\s*\n)", answer)
    if found and (index := ascii_uppercase.index(found[1])) < len(options):
        return options[index].id
    named = [
        each.id
        for each in options
        if re.search(rf"\b({re.escape(each.id)}|{re.escape(each.text.rstrip('.'))})\b", answer, re.I)
    ]
    return named[0] if len(named) == 1 else None


def tally(question: Question, labels: Sequence[str], method: str) -> Decision:
    """The mode of the labels."""
    if not labels:
        raise OutputError(f"No answer to {question.id!r} named one of its options.")
    counts = Counter(labels)
    votes = {option.id: counts[option.id] for option in question.options}
    choice = max(votes, key=votes.__getitem__)
    return Decision(
        question=question.id, choice=choice, method=method, probabilities=shares(votes), votes=votes
    )


def _weighed(
    question: Question, odds: Sequence[float], method: str, votes: dict[str, int] | None = None
) -> Decision:
    weights = shares(
        {
            option.id: value**question.evidence * question.prior.get(option.id, 1.0)
            for option, value in zip(question.options, odds, strict=True)
        }
    )
    choice = max(weights, key=weights.__getitem__)
    return Decision(
        question=question.id, choice=choice, method=method, probabilities=weights, votes=votes or {}
    )
