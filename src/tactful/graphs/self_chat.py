"""A whole conversation: the seeker and the supporter subgraph alternate until an ending or the cap."""

from collections.abc import Awaitable, Callable
from typing import Literal

from langgraph.graph import END, START, StateGraph

from tactful.agents.seeker import Seeker, draw_brief
from tactful.agents.supporter import Responder
from tactful.dialogue import Decision
from tactful.frameworks import Framework
from tactful.graphs.state import ChatInput, ChatState
from tactful.graphs.supporter import Graph, Update
from tactful.policies.planner import Plan, holds, outcomes
from tactful.policies.table import TablePlanner
from tactful.seeds import derive


def build_self_chat(
    framework: Framework,
    user: Callable[[], Awaitable[Seeker]],
    turn_graph: Graph,
    responder: Callable[[], Awaitable[Responder]],
    reader: Callable[[], Awaitable[TablePlanner]],
    max_turns: int,
    planned: bool = True,
) -> Graph:
    """`reader` reads the endings' features. Unless `planned`, the closing turn has no label."""

    def seed(state: ChatState) -> int:
        return derive(state.seed, state.attempt, len(state.turns))

    async def seed_topic(state: ChatState) -> Update:
        topic, private = framework.split_topic(state.topic)
        situation = await (await user()).situation(topic, seed(state))
        shared = {"situation": situation} if framework.seeding.shared else {}
        return {
            "situation": situation,
            "brief": draw_brief(framework.user, state.seed, private.get(framework.user.id)),
            "agent_brief": draw_brief(framework.agent, state.seed, private.get(framework.agent.id)) | shared,
            "turns": [],
            "end_reason": None,
        }

    async def seeker(state: ChatState) -> Update:
        turn = await (await user()).speak(state.turns, state.situation, state.brief, seed(state))
        return {"turns": [*state.turns, turn]}

    async def ending(state: ChatState) -> Update:
        *turns, last = state.turns
        move = outcomes(last.decisions).get("move")
        rules = {
            name: rule
            for name, rule in framework.endings.items()
            if len(state.turns) >= rule.earliest and (not rule.after or move in rule.after)
        }
        features = [feature for rule in rules.values() for feature in rule.when]
        plan = Plan(notes={"brief": state.agent_brief})
        read = await (await reader()).read(features, state.turns, plan, seed(state))
        met = next((name for name, rule in rules.items() if holds(rule.when, outcomes(read))), None)
        return {
            "turns": [*turns, last.model_copy(update={"decisions": [*last.decisions, *read]})],
            "end_reason": met or capped(len(state.turns)),
        }

    async def supporter(state: ChatState) -> Update:
        result = await turn_graph.ainvoke(
            {"turns": state.turns, "seed": seed(state), "brief": state.agent_brief}
        )
        return {"turns": [*state.turns, result["reply"]], "end_reason": capped(len(state.turns) + 1)}

    async def close(state: ChatState) -> Update:
        closing = framework.endings[state.end_reason or ""].closing
        assert closing
        why = Decision(
            question="skill", choice=closing.skill, method="ending", probabilities={closing.skill: 1}
        )
        plan = Plan(strategy=framework.strategy_of(closing.skill), skill=closing.skill, decisions=[why])
        turn = await (await responder()).respond(
            state.turns,
            plan if planned else Plan(),
            seed(state),
            brief=state.agent_brief,
            manner=closing,
        )
        return {"turns": [*state.turns, turn]}

    def capped(utterances: int) -> str | None:
        return "max_turns" if utterances >= max_turns else None

    async def after_ending(state: ChatState) -> Literal["supporter", "close", "__end__"]:
        if not state.end_reason:
            return "supporter"
        return (
            "close"
            if len(state.turns) < max_turns and framework.endings[state.end_reason].closing
            else "__end__"
        )

    async def after_supporter(state: ChatState) -> Literal["seeker", "__end__"]:
        return "__end__" if state.end_reason else "seeker"

    graph = StateGraph(ChatState, input_schema=ChatInput)
    graph.add_sequence([seed_topic, seeker, ending]).add_node(supporter).add_node(close)
    graph.add_edge(START, "seed_topic").add_edge("close", END)
    graph.add_conditional_edges("ending", after_ending).add_conditional_edges("supporter", after_supporter)
    return graph.compile(name="self_chat").with_config(recursion_limit=2 * max_turns + 10)
