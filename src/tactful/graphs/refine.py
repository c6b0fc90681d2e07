"""Refinement of one turn: score -> feedback -> revise -> score ..., and then keep the best version."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel

from tactful.agents.reviser import Guidance, Reviser
from tactful.dialogue import Turn
from tactful.errors import InputError, OutputError
from tactful.eval.metric import Utterance
from tactful.eval.quality.critic import Critic, Weakness
from tactful.eval.quality.rounds import Refinement, Stop, Version
from tactful.eval.quality.settings import Strategy
from tactful.eval.quality.suite import Scores
from tactful.graphs.state import TurnState
from tactful.graphs.supporter import Graph, Update
from tactful.seeds import derive

Rewrite = Callable[[dict[str, Any], Guidance, int], Awaitable[Turn]]
"""Draws the turn again, given the task, the guidance and a seed."""


class RefineInput(BaseModel):
    draft: Turn
    rounds: int
    context: list[Turn] = []
    topic: str | None = None
    original: Scores = {}
    """The scores of the human turn in the draft's place, if there is one."""
    task: dict[str, Any] = {}
    """What the writer needs to draw the turn again, as JSON values."""
    seed: int = 0


class RefineState(RefineInput):
    candidate: Turn | None = None
    weaknesses: list[Weakness] = []
    versions: list[Version] = []
    best: int = 0
    kept: Turn | None = None
    stop: Stop | None = None
    refinement: Refinement | None = None


def build_refine(critic: Critic, rewrite: Rewrite, strategy: Strategy | None = None) -> Graph:
    """With `resample` the model hears no advice, and so the whole budget is spent."""
    if not critic.suite.metrics:
        raise InputError("Refining needs at least one metric. Name some in refining.metrics.")
    strategy = strategy or critic.settings.strategy

    async def score(state: RefineState) -> Update:
        await critic.start()
        turn = state.candidate if state.versions else state.draft
        if turn is None:
            return {"versions": [*state.versions, Version(text=None, feedback=state.weaknesses)]}
        scores = await critic.suite.scores(Utterance(turn, state.context, state.topic))
        total = critic.total(scores, state.versions[0].scores if state.versions else scores, state.original)
        version = Version(text=turn.text, feedback=state.weaknesses, scores=scores, score=total)
        gained = not state.versions or total > (state.versions[state.best].score or 0.0)
        return {"versions": [*state.versions, version]} | (
            {"best": len(state.versions), "kept": turn} if gained else {}
        )

    async def feedback(state: RefineState) -> Update:
        spent = len(state.versions) - 1
        if spent >= state.rounds:
            return {"stop": "budget"}
        if strategy == "resample":
            return {"stop": None}
        if spent - state.best >= critic.settings.patience:
            return {"stop": "no_gain"}
        weaknesses = critic.weaknesses(state.versions[state.best].scores, state.original)
        return {"weaknesses": weaknesses, "stop": None if weaknesses else "no_weakness"}

    async def after_feedback(state: RefineState) -> Literal["revise", "keep"]:
        return "keep" if state.stop else "revise"

    async def revise(state: RefineState) -> Update:
        shown = state.versions[state.best].text if strategy == "revise" else None
        guidance = Guidance(tuple(dict.fromkeys(each.advice for each in state.weaknesses)), shown)
        try:
            return {"candidate": await rewrite(state.task, guidance, derive(state.seed, len(state.versions)))}
        except OutputError:  # the round is spent, but the draft still stands
            return {"candidate": None}

    async def keep(state: RefineState) -> Update:
        assert state.stop
        return {"refinement": Refinement(versions=state.versions, best=state.best, stop=state.stop)}

    graph = StateGraph(RefineState, input_schema=RefineInput)
    graph.add_sequence([score, feedback]).add_node(revise).add_node(keep)
    graph.add_edge(START, "score").add_edge("revise", "score").add_edge("keep", END)
    graph.add_conditional_edges("feedback", after_feedback, ["revise", "keep"])
    # Its state is scratch: a thread's checkpoints hold only the reply that comes of it.
    return graph.compile(name="refine", checkpointer=False)


def refine_replies(critic: Critic, reviser: Reviser, rounds: int) -> Callable[[TurnState], Awaitable[Update]]:
    """The supporter graph's `refine` node. It changes the words and keeps the plan."""
    loop = build_refine(critic, reviser.rewrite)

    async def refine(state: TurnState) -> Update:
        done = await loop.ainvoke(
            {
                "draft": state.reply,
                "rounds": rounds,
                "context": state.turns,
                "task": state.model_dump(mode="json", include={"turns", "plan", "brief"}),
                "seed": derive(state.seed, len(state.turns), "refine"),
            }
        )
        meta = done["kept"].meta | {"refinement": done["refinement"].model_dump(mode="json")}
        return {"reply": done["kept"].model_copy(update={"meta": meta})}

    return refine
