import asyncio

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnableLambda
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

from tactful.errors import InputError, ServiceError
from tactful.models import Completion, Message, Prompt, Sampling, from_langchain
from tactful.sync import wait
from tests.servers import PASSING_FAULTS, FaultyProxy, Imitation, error

HELLO = Prompt((Message("system", "Be {kind}."), Message("user", "Hello")))
KEY = "k3y-0123456789abcdef"


def chat_at(server, **more):
    return ChatOpenAI(model="tiny", base_url=server.url, api_key=KEY, max_retries=0, **more)


@pytest.mark.parametrize(
    "wrap", [lambda chat: chat, lambda chat: chat.bind(), lambda chat: chat.with_retry()]
)
async def test_thoughts_and_stops_are_handled_for_a_model_that_knows_neither(wrap):
    chat = FakeListChatModel(responses=["<think>Hm.</think>It is hard. END more"])
    model, shown = from_langchain(wrap(chat)), []
    assert await model.complete(HELLO, Sampling(9, stop=(" END",)), shown.append) == [
        Completion("It is hard.")
    ]
    assert (shown[0], shown[-1], model.name) == ("I", "It is hard.", "FakeListChatModel")


async def test_sampling_reaches_the_provider_and_leaves_the_users_object_alone():
    with Imitation("openai") as server:
        model = from_langchain(chat := chat_at(server, temperature=0.2))
        drawn = await model.complete(HELLO, Sampling(9, temperature=1, seed=5, n=3))
    sent = {
        (each.body["temperature"], each.body["max_completion_tokens"], each.body["seed"])
        for each in server.requests
    }
    assert sent == {(1, 9, 5), (1, 9, 6), (1, 9, 7)}
    assert len(set(drawn)) == model.usage.requests == 3
    assert (model.name, model.usage.completion_tokens, chat.temperature) == ("tiny", 15, 0.2)


async def test_a_model_that_refuses_our_sampling_runs_as_it_was_configured():
    with Imitation("reasoner") as server:
        model = from_langchain(chat_at(server, max_tokens=4000))
        for _ in range(2):
            assert (await model.complete(HELLO, Sampling(9, stop=("\n",))))[0].text
    assert len(server.requests) == 3


def test_blocking_and_async_calls_share_one_chat_model():
    with Imitation("openai") as server:
        model, shown = from_langchain(chat_at(server)), []
        drawn = [run(model.complete(HELLO, Sampling(9))) for run in (wait, asyncio.run, asyncio.run, wait)]
        assert drawn == [wait(model.complete(HELLO, Sampling(9), shown.append))] * 4
    assert shown[-1] == drawn[0][0].text


def test_an_async_only_model_serves_blocking_calls():
    class AsyncOnly(RunnableLambda):
        def invoke(self, *_, **__):
            raise NotImplementedError

    assert wait(from_langchain(AsyncOnly(lambda _: "Hi")).complete(HELLO, Sampling(9))) == [Completion("Hi")]


@pytest.mark.parametrize("run", [wait, asyncio.run])
@pytest.mark.parametrize("on_text", [None, lambda text: None])
def test_no_call_leaks_into_a_messages_stream(on_text, run):
    model = from_langchain(FakeListChatModel(responses=["A private vote"]))
    public = FakeListChatModel(responses=["Shown"])

    async def node(state):
        await model.complete(HELLO, Sampling(5), on_text)
        return {"messages": [await public.ainvoke("Hi")]}

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()

    async def pieces():
        return [
            message.content async for message, _ in graph.astream({"messages": []}, stream_mode="messages")
        ]

    assert "".join(run(pieces())) == "Shown"


@pytest.mark.parametrize(
    ("fault", "fatal"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), True),
        (error(429, "No quota", "insufficient_quota"), True),
        (error(500, f"Crashed on {KEY}"), False),
        (error(400, "This model's maximum context length is 9 tokens.", "context_length_exceeded"), False),
        (PASSING_FAULTS["empty choices"], False),
        (PASSING_FAULTS["error inside a 200"], False),
        (PASSING_FAULTS["dropped"], False),
    ],
)
async def test_an_error_is_sorted_and_not_retried_a_second_time(fault, fatal):
    with Imitation() as server, FaultyProxy(server.url, lambda request: fault) as proxy:
        with pytest.raises(ServiceError) as raised:
            await from_langchain(chat_at(proxy)).complete(HELLO, Sampling(9))
        assert (raised.value.fatal, len(proxy.requests)) == (fatal, 1)
    assert KEY not in str(raised.value)


async def test_a_server_that_is_not_there_is_fatal():
    with Imitation() as server:
        model = from_langchain(chat_at(server))
    with pytest.raises(ServiceError, match="server is running") as raised:
        await model.complete(HELLO, Sampling(9))
    assert raised.value.fatal


async def test_a_runnable_that_returns_text_works_and_another_object_is_refused():
    assert await from_langchain(RunnableLambda(lambda _: "Hi")).complete(HELLO, Sampling(9)) == [
        Completion("Hi")
    ]
    with pytest.raises(InputError, match="not dict"):
        from_langchain({})
