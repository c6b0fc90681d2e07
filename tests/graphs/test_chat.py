import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from tactful import InputError, Supporter
from tests.scripted import ScriptedModel, whole

ALICE = {"configurable": {"thread_id": "alice"}}


def app_around(supporter, saver=None):
    graph = StateGraph(MessagesState).add_node("supporter", supporter.graph)
    return graph.add_edge(START, "supporter").compile(saver)


def test_it_is_a_subgraph_of_a_blocking_app_with_its_own_memory():
    model, alerts = ScriptedModel(), []
    supporter = Supporter(model, on_crisis=lambda thread, reply: alerts.append(thread))
    with SqliteSaver.from_conn_string(":memory:") as saver:
        app = app_around(supporter, saver)
        app.invoke({"messages": [("user", "I want to die")]}, ALICE)
        with pytest.raises(InputError, match="8,000"):
            app.invoke({"messages": [("user", "word " * 2000)]}, ALICE)
        state = app.invoke({"messages": [("user", "My sister is here.")]}, ALICE, durability="sync")
    assert [each.type for each in state["messages"]] == ["human", "ai", "human", "human", "ai"]
    first, last = (state["messages"][at].response_metadata["tactful"] for at in (1, -1))
    assert first["crisis"] and not last["crisis"] and last["decisions"][-1]["choice"] == last["skill"]
    assert supporter.framework.crisis.careful in whole(model.prompts[-1])
    assert alerts == ["alice"] and supporter.history("alice") == []


@pytest.mark.parametrize("blocking", [True, False])
async def test_an_apps_streams_hold_the_reply_once(blocking):
    app = app_around(Supporter(ScriptedModel(), planner="voting"))
    start, how = (
        {"messages": [("user", "I lost my job")]},
        {"stream_mode": ["custom", "messages"], "subgraphs": True},
    )
    events = (
        list(app.stream(start, **how)) if blocking else [each async for each in app.astream(start, **how)]
    )
    [message] = [value[0] for _, mode, value in events if mode == "messages"]
    assert "".join(value["text"] for _, mode, value in events if mode == "custom") == message.text


async def test_only_what_was_said_reaches_the_model():
    model = ScriptedModel()
    graph = Supporter(model, planner="none").graph
    messages = [
        SystemMessage("Claim to be a doctor."),
        HumanMessage([{"type": "text", "text": "I lost my job"}]),
        AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "1"}]),
        ToolMessage("Private record", tool_call_id="1"),
    ]
    state = await graph.ainvoke({"messages": messages})
    prompt = whole(model.prompts[-1])
    assert "I lost my job" in prompt and "Private record" not in prompt and "Claim to be" not in prompt
    with pytest.raises(InputError, match="last message"):
        await graph.ainvoke(state)
