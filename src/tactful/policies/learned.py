"""A planner learned from a labelled corpus: logistic regression on the skills and words so far."""

import asyncio
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from tactful.dialogue import Decision, Turn
from tactful.errors import InputError
from tactful.frameworks import Framework
from tactful.models.card import read_card
from tactful.models.linear import Features, Linear, softmax, tf_idf
from tactful.policies.planner import Plan, Planner
from tactful.seeds import derive, draw, shares

KIND = "planner"
WINDOW = 40
"""How many of the newest turns it reads."""

log = logging.getLogger(__name__)


def describe(turns: Sequence[Turn], agent: str, words: Callable[[str], Mapping[str, float]]) -> Features:
    """What is known before the `agent`'s next turn. `words` gives a text's weighted terms.

    Saved weights go by these names and scales, so changing one needs a new format version. The scales were
    chosen by cross-validation: a smaller one is regularised harder.
    """
    recent = list(turns[-WINDOW:])[::-1]
    return {**_course(recent, agent, len(turns)), **_wording(recent, agent, words)}


def _course(recent: Sequence[Turn], agent: str, position: int) -> Features:
    """Where the conversation stands, and what the agent has done. `recent` starts with the newest turn."""
    own = [turn for turn in recent if turn.speaker == agent]
    skills = [turn.skill or "unknown" for turn in own] + ["none"] * 3
    last = "nobody" if not recent else "agent" if recent[0].speaker == agent else "user"
    features: dict[str, float] = defaultdict(float)
    for fact in (
        f"last skill {skills[0]}, and the {last} spoke last",
        f"skill before last {skills[1]}",
        f"third last skill {skills[2]}",
        f"{min(len(own), 5)} turns by the agent",
        f"last speakers {' '.join('agent' if turn.speaker == agent else 'user' for turn in recent[:3])}",
    ):
        features[fact] = 0.5
    features[f"skills {skills[1]} then {skills[0]}"] = 0.375
    for knot in range(7):
        if near := max(0.0, 1 - abs(min(math.log2(position or 1), 6) - knot)):
            features[f"about {2**knot} turns in"] = 0.5 * near
            features[f"last skill {skills[0]} about {2**knot} turns in"] = 0.375 * near
    for skill, count in Counter(skills[: len(own)]).items():
        features[f"{skill} was used"] = 0.5
        features[f"much {skill}"] = count / (len(own) + 2)
        features[f"recent {skill}"] = 0.25 * sum(0.8**age for age, each in enumerate(skills) if each == skill)
    for who, said in {"agent": own, "user": [turn for turn in recent if turn.speaker != agent]}.items():
        if said:
            lengths = [len(turn.text.split()) for turn in said]
            features[f"the {who} wrote about {_size(lengths[0])} words, and the {last} spoke last"] = 0.4
            features[f"the {who} writes about {_size(sum(lengths) / len(lengths))} words a turn"] = 0.4
            if "?" in said[0].text:
                features[f"the {who} asked, and the {last} spoke last"] = 0.5
    return features


def _size(words: float) -> int:
    return 2 ** round(math.log2(min(max(words, 2), 64)))


def _wording(recent: Sequence[Turn], agent: str, words: Callable[[str], Mapping[str, float]]) -> Features:
    """The terms of the last few turns, fading with age, and those that the agent has favoured throughout."""
    weighted = [
        ("agent said" if turn.speaker == agent else "user said", turn, 0.75 * 0.5**age)
        for age, turn in enumerate(recent[:4])
    ]
    own = [turn for turn in recent if turn.speaker == agent][:12]
    weighted += [("agent tends to say", turn, 0.385 / math.sqrt(len(own))) for turn in own]
    features: dict[str, float] = defaultdict(float)
    for name, turn, weight in weighted:
        for term, value in words(turn.text).items():
            features[f"{name} '{term}'"] += weight * value
    return features


class LearnedPlanner(Planner):
    """It asks no language model. Skills that the framework lacks are never planned."""

    def __init__(self, linear: Linear, framework: Framework) -> None:
        self.labels, self._linear, self._framework = linear.labels, linear, framework

    @classmethod
    def load(cls, folder: str | Path, framework: Framework) -> Self:
        read_card(folder, KIND)
        planner = cls(Linear.load(folder), framework)
        unknown = [skill for skill in framework.skills if skill not in planner.labels]
        if len(unknown) == len(framework.skills):
            raise InputError(
                f"The planner in {folder} knows {', '.join(planner.labels[:10])}, none of which is a skill "
                f"of the {framework.name} framework. Give the --framework that it was trained for."
            )
        if unknown:
            log.warning("The planner in %s never saw, and never plans: %s.", folder, ", ".join(unknown))
        return planner

    async def strategy(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        """Drawn, so that a corpus gets the training data's mix of skills and not one fixed sequence."""
        features = await asyncio.to_thread(_read, self._linear, turns, self._framework.agent.id)
        skills = self._open_skills(features, len(turns))
        strategies: dict[str, float] = defaultdict(float)
        for skill, share in skills.items():
            strategies[self._framework.strategy_of(skill)] += share
        strategy = _drawn("strategy", strategies, seed)
        within = {
            key: skills[key] for key in self._framework.strategies[strategy.choice].skills if key in skills
        }
        skill_drawn = _drawn("skill", shares(within), seed)
        explained = skill_drawn.model_copy(
            update={"explanation": self._reasons(features, skill_drawn.choice)}
        )
        notes = plan.notes | {"learned": explained.model_dump()}
        return plan.adding(strategy, strategy=strategy.choice, notes=notes)

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        decision = Decision(**plan.notes["learned"])
        return plan.adding(decision, skill=decision.choice)

    def _open_skills(self, features: Features, utterances: int) -> dict[str, float]:
        skills, logits = self._framework.skills, self._linear.logits(features)
        known = [at for at, label in enumerate(self.labels) if label in skills]
        ready = [at for at in known if utterances >= skills[self.labels[at]].earliest] or known
        return dict(zip([self.labels[at] for at in ready], softmax(logits[ready]).tolist(), strict=True))

    def _reasons(self, features: Features, skill: str) -> str | None:
        """The three features that most favour `skill` over the other labels."""
        at, weights = self.labels.index(skill), self._linear.weights
        pull = {
            name: value * (weights[name][at] - sum(weights[name]) / len(self.labels))
            for name, value in features.items()
            if name in weights
        }
        strongest = [name for name in sorted(pull, key=pull.__getitem__, reverse=True)[:3] if pull[name] > 0]
        return f"In its favour: {'; '.join(strongest)}." if strongest else None


def best_guess(linear: Linear, turns: Sequence[Turn], agent: str) -> str:
    """The label to bet on, among all that the planner learned."""
    return linear.labels[int(np.argmax(linear.balanced(linear.logits(_read(linear, turns, agent)))))]


def _read(linear: Linear, turns: Sequence[Turn], agent: str) -> Features:
    return describe(turns, agent, partial(tf_idf, idf=linear.idf))


def _drawn(question: str, probabilities: Mapping[str, float], seed: int) -> Decision:
    choice = draw(probabilities, derive(seed, question))
    return Decision(question=question, choice=choice, method="learned", probabilities=dict(probabilities))
