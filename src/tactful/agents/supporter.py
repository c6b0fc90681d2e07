"""The planning side's utterance: its plan put into words."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from tactful.agents.writer import Writer
from tactful.dialogue import Decision, Turn
from tactful.frameworks import Framework
from tactful.frameworks.schema import Manner
from tactful.policies.planner import Plan

RECENT = 40
"""How many of the newest turns a draft must not repeat."""


class Responder:
    def __init__(self, writer: Writer, shows: Callable[[str, str], Awaitable[bool]] | None = None) -> None:
        """`shows(skill, text)` is the optional check on label fidelity."""
        self._writer, self._shows = writer, shows
        self._framework = writer.view.framework

    async def respond(
        self,
        turns: Sequence[Turn],
        plan: Plan,
        seed: int,
        *,
        brief: Mapping[str, str] | None = None,
        manner: Manner | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Turn:
        """The turn that carries out `plan`, in its skill's manner unless another is given."""
        careful = self._framework.crisis.careful if any("crisis" in turn.meta for turn in turns) else None
        manner = manner or (self._framework.skills[plan.skill] if plan.skill else Manner())
        if cue := plan.notes.get("cue"):  # a model that plans in one pass has begun its own line
            manner = manner.model_copy(update={"cue": [cue], "openings": []})
        written = await self._writer.write(
            self._writer.view.of(turns, brief),
            manner,
            [turn.text for turn in turns[-RECENT:]],
            seed,
            thought=" ".join(filter(None, [plan.thought, careful])) or None,
            accept=partial(self._shows, plan.skill) if self._shows and plan.skill else None,
            on_text=on_text,
        )
        return Turn(
            speaker=self._framework.agent.id,
            text=written.text,
            strategy=plan.strategy,
            skill=plan.skill,
            decisions=plan.decisions,
            meta=written.meta | ({"thought": plan.thought} if plan.thought else {}),
        )


def hand_off(framework: Framework, reason: str) -> Turn:
    """The fixed reply to a crisis, in which no model has a say."""
    return Turn(
        speaker=framework.agent.id,
        text=framework.crisis.text,
        decisions=[Decision(question="crisis", choice="hand_off", method="screen", explanation=reason)],
        meta={"crisis": reason},
    )
