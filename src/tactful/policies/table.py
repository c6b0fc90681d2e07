"""The hierarchy that `likelihood` and `voting` share: features, then the decision table, then a skill."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from tactful.dialogue import Decision, Turn
from tactful.frameworks import Framework
from tactful.frameworks.schema import Skill, Strategy
from tactful.models.together import together
from tactful.policies.planner import Plan, Planner, holds
from tactful.policies.selectors import Option


class TablePlanner(Planner, ABC):
    def __init__(self, framework: Framework, thresholds: Mapping[str, float]) -> None:
        self.framework, self._thresholds = framework, thresholds

    @abstractmethod
    async def levels(self, feature: str, turns: Sequence[Turn], plan: Plan, seed: int) -> Decision:
        """The share of each of a feature's levels."""

    async def assess(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        features = (feature for row in self.framework.table for feature in row.when)
        return plan.adding(*await self.read(features, turns, plan, seed))

    async def read(
        self, features: Iterable[str], turns: Sequence[Turn], plan: Plan, seed: int
    ) -> list[Decision]:
        """Each feature's outcome: its levels' mean score against its threshold."""
        asked = (self.levels(feature, turns, plan, seed) for feature in dict.fromkeys(features))
        return [self._outcome(levels) for levels in await together(asked)]

    def _outcome(self, levels: Decision) -> Decision:
        feature = self.framework.features[levels.question]
        # Rounded, so that votes which cancel out meet a threshold of 0 whatever their order.
        score = round(
            sum(feature.levels[key].score * share for key, share in levels.probabilities.items()), 9
        )
        above = score >= self._thresholds.get(levels.question, feature.threshold)
        return levels.model_copy(update={"choice": feature.above if above else feature.below, "score": score})

    def table(self, plan: Plan) -> tuple[list[str], Decision]:
        """The strategies that the table names for the assessed features."""
        rows = (row.strategies for row in self.framework.table if holds(row.when, plan.outcomes))
        named = next(rows, list(self.framework.strategies))
        return named, Decision(question="table", choice=" or ".join(named), method="table")

    def level_options(self, feature: str) -> tuple[Option, ...]:
        levels = self.framework.features[feature].levels
        return tuple(Option(key, level.text, level.word) for key, level in levels.items())


def options(among: Mapping[str, Strategy | Skill]) -> tuple[Option, ...]:
    return tuple(Option(key, f"{key}: {each.description}", each.word) for key, each in among.items())


def only(question: str, choice: str) -> Decision:
    """No model is asked when one option is left."""
    return Decision(question=question, choice=choice, method="table", probabilities={choice: 1.0})
