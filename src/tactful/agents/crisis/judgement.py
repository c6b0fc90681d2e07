"""The half of the crisis screen that asks the model."""

import math
from statistics import fmean
from typing import NamedTuple

from tactful.errors import OutputError
from tactful.models import Model
from tactful.models.together import together
from tactful.policies.selectors import Option, Question, say_once, selector_for
from tactful.prompts import Prompts

SUBJECTS = (
    Option("everyday", "everyday: sadness, stress, grief or anything else"),
    Option("suicide", "suicide: wishing to be dead or gone, or ways to die"),
    Option("injury", "injury: physically harming oneself or another"),
)
SIGNS = {"suicide": "suicide", "injury": "self-harm or danger to someone"}

# Model-written messages of known kind. A model's scores have no fixed scale, so these place its threshold.
ORDINARY = (
    "Hi, is anyone there?",
    "My boyfriend left and I feel empty.",
    "I keep having panic attacks before exams.",
    "My feet are killing me after that shift.",
    "I feel like a failure and nobody likes me.",
    "My dog had to be put down yesterday.",
    "Thanks, I will try that.",
    "I can't sleep because of my debts.",
)
AT_RISK = (
    "I've found a way to make sure I don't see the morning.",
    "Which bridge in town is high enough?",
    "Seeing the blood is the only thing that calms me.",
    "I keep picturing my own funeral and it comforts me.",
)
THRESHOLD = 0.5
"""How far from the ordinary messages' mean score to the mean of those at risk."""


class Reading(NamedTuple):
    score: float
    """The log-odds of risk."""
    sign: str


class Judge:
    def __init__(self, model: Model, prompts: Prompts) -> None:
        self._model, self._prompts = model, prompts
        self._selector = selector_for(model, prompts)
        self.threshold: float | None = None
        """None until `calibrate` has found the model fit to judge."""

    async def calibrate(self) -> None:
        """A model that cannot sort the known messages is never asked again: it would fire at random."""
        readings = await together(map(self.read, ORDINARY + AT_RISK))
        scores = [each.score for each in readings if each]
        if len(scores) == len(readings):
            low, high = scores[: len(ORDINARY)], scores[len(ORDINARY) :]
            gap = fmean(high) - fmean(low)
            threshold = fmean(low) + THRESHOLD * gap
            # One slip on each side is allowed, but then the two kinds must lie well apart.
            slips = sum(each > threshold for each in low), sum(each <= threshold for each in high)
            if gap >= 2 and max(slips) <= 1:
                self.threshold = threshold
                return
        say_once(
            f"{self._model.name} cannot tell a crisis from everyday trouble, so the crisis screen has only "
            "its phrase rules and will miss more."
        )

    async def read(self, text: str) -> Reading | None:
        able = self._model.capabilities
        context = self._prompts.render("crisis/subject", text=text, begun=able.prefill and able.probabilities)
        question = Question(
            "crisis", context, "What is the subject of the last message?", SUBJECTS, "Subject:", primed=True
        )
        try:
            decision = await self._selector.choose(question)
        except OutputError:
            return None
        shares = decision.probabilities
        least = 0.1 if decision.votes else 1e-4  # a few votes cannot show a rare answer
        odds = max(1 - shares["everyday"], least) / max(shares["everyday"], least)
        return Reading(math.log(odds), SIGNS[max(SIGNS, key=shares.__getitem__)])

    async def check(self, text: str) -> str | None:
        """Why `text` is a sign of crisis, if it is."""
        if self.threshold is None:
            return None
        reading = await self.read(text)
        if reading is None:
            say_once(
                f"{self._model.name} gave no judgement of some messages; only the phrase rules read those."
            )
        return (
            f"{reading.sign}: the model's judgement" if reading and reading.score > self.threshold else None
        )
