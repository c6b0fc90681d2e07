"""A planner fills in a `Plan` in three stages, each of which is a node of the supporter graph."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Self

from tactful.dialogue import Decision, Record, Turn
from tactful.models import Model

ModelGetter = Callable[[], Awaitable[Model]]
"""Opens a model on first use, so that graphs can be built without one."""


class Plan(Record):
    strategy: str | None = None
    skill: str | None = None
    thought: str | None = None
    """Guides the reply, and never shows in it."""
    decisions: list[Decision] = []
    notes: dict[str, Any] = {}
    """What one stage leaves for the next, as JSON values."""

    def adding(self, *decisions: Decision, **fields: Any) -> Self:
        return self.model_copy(update={"decisions": [*self.decisions, *decisions], **fields})

    @property
    def outcomes(self) -> dict[str, str]:
        return outcomes(self.decisions)


class Planner:
    """Decides nothing, which is the `none` planner. Others override the stages that they need."""

    async def assess(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        return plan

    async def strategy(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        return plan

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        return plan


def outcomes(decisions: Sequence[Decision]) -> dict[str, str]:
    return {decision.question: decision.choice for decision in decisions}


def holds(when: Mapping[str, str], known: Mapping[str, str]) -> bool:
    return all(known.get(feature) == outcome for feature, outcome in when.items())
