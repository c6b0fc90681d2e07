"""Draws a planned reply again, with advice on its words."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from tactful.agents.supporter import Responder
from tactful.dialogue import Turn
from tactful.errors import OutputError
from tactful.policies.planner import Plan
from tactful.prompts import Prompts


class Guidance(NamedTuple):
    advice: tuple[str, ...] = ()
    draft: str | None = None
    """The version to revise. Without it the turn is written anew."""


class Reviser:
    def __init__(self, responder: Callable[[], Awaitable[Responder]], prompts: Prompts) -> None:
        self._responder, self._prompts = responder, prompts

    async def rewrite(self, task: dict[str, Any], guidance: Guidance, seed: int) -> Turn:
        """The responder writes it, so it has the skill's form and passes the same checks as the draft."""
        plan, turns = Plan.model_validate(task["plan"]), [Turn.model_validate(each) for each in task["turns"]]
        note = self._prompts.render("refine/reply", thought=plan.thought, **guidance._asdict())
        guided = plan.model_copy(update={"thought": note.messages[0].content or None})
        turn = await (await self._responder()).respond(turns, guided, seed, brief=task["brief"])
        if "flaw" in turn.meta:
            raise OutputError(f"The revision has a flaw: {turn.meta['flaw']}.")
        if any(advice.rstrip(".").casefold() in turn.text.casefold() for advice in guidance.advice):
            raise OutputError("The revision quotes its advice.")
        meta = {key: value for key, value in turn.meta.items() if key != "thought"}
        return turn.model_copy(update={"meta": meta | ({"thought": plan.thought} if plan.thought else {})})
