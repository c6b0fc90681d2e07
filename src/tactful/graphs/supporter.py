"""One turn: screen -> assess -> strategy -> skill -> respond -> [refine]."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from tactful.agents.supporter import Responder, hand_off
from tactful.dialogue import Turn
from tactful.frameworks import Framework
from tactful.graphs.state import TurnInput, TurnState
from tactful.policies.planner import Plan, Planner
from tactful.seeds import derive

Graph = CompiledStateGraph[Any, Any, Any, Any]
Update = dict[str, Any]


def build_supporter(
    framework: Framework,
    planner: Callable[[], Awaitable[Planner]],
    responder: Callable[[], Awaitable[Responder]],
    *,
    screen: Callable[[Sequence[Turn]], Awaitable[str | None]] | None = None,
    refine: Callable[[TurnState], Awaitable[Update]] | None = None,
    stream: bool = False,
) -> Graph:
    """`refine` is a node that replaces `reply`.

    With `stream`, the reply's text also goes out in pieces, as custom stream events `{"text": piece}`.
    """

    def seed(state: TurnState) -> int:
        return derive(state.seed, len(state.turns))

    async def screening(state: TurnState) -> Update:
        reason = await screen(state.turns) if screen else None
        if reason and stream:
            get_stream_writer()({"text": framework.crisis.text})
        return {"reply": hand_off(framework, reason) if reason else None}

    async def after_screen(state: TurnState) -> Literal["assess", "__end__"]:
        return "__end__" if state.reply else "assess"

    async def assess(state: TurnState) -> Update:
        fresh = Plan(notes={"brief": state.brief})
        return {"plan": await (await planner()).assess(state.turns, fresh, seed(state))}

    async def strategy(state: TurnState) -> Update:
        return {"plan": await (await planner()).strategy(state.turns, state.plan, seed(state))}

    async def skill(state: TurnState) -> Update:
        return {"plan": await (await planner()).skill(state.turns, state.plan, seed(state))}

    async def respond(state: TurnState) -> Update:
        send = get_stream_writer()
        on_text = (lambda piece: send({"text": piece})) if stream and not refine else None
        reply = await (await responder()).respond(
            state.turns, state.plan, seed(state), brief=state.brief, on_text=on_text
        )
        return {"reply": reply}

    async def release(state: TurnState) -> Update:
        assert state.reply
        get_stream_writer()({"text": state.reply.text})
        return {}

    graph = StateGraph(TurnState, input_schema=TurnInput)
    if screen:
        graph.add_node("screen", screening).add_edge(START, "screen")
        graph.add_conditional_edges("screen", after_screen, ["assess", END])
    else:
        graph.add_edge(START, "assess")
    graph.add_sequence([assess, strategy, skill, respond])
    if refine:
        graph.add_node("refine", refine).add_edge("respond", "refine")  # type: ignore[arg-type]
        if stream:
            graph.add_node(release).add_edge("refine", "release")
    return graph.compile(name="supporter")
