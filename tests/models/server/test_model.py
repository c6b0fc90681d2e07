import math

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from tactful.errors import InputError, ServiceError
from tactful.models import Completion, Message, Prompt, Sampling
from tactful.models.server.model import weights
from tactful.models.server.wire import Token
from tests.servers import Answer, Imitation

HELLO = Prompt((Message("user", "Hello"),))
BEGUN = Prompt(HELLO.messages, 'Supporter: "It sounds')


@pytest.mark.parametrize("kind", ["vllm", "llama"])
@pytest.mark.parametrize("streamed", [False, True])
async def test_only_the_continuation_comes_back(kind, streamed, connect):
    shown = []
    with Imitation(kind) as server:
        model = await connect(server)
        server.say = lambda body: ' hard." Seeker: "Yes'
        drawn = await model.complete(BEGUN, Sampling(9, stop=('"',)), shown.append if streamed else None)
    assert drawn == [Completion(" hard.")]
    assert shown == ([" ha", " hard."] if streamed else [])


async def test_a_choice_comes_back_as_it_was_offered_even_from_cut_json(connect):
    with Imitation("ollama") as server:
        model = await connect(server)
        server.say = lambda body: '{\n  "answer": "z\\u00e9bu"\n  \n'
        assert await model.complete(HELLO, Sampling(4, choices=(" ox", " zébu"))) == [Completion(" zébu")]


@pytest.mark.parametrize(("kind", "requests"), [("vllm", 2), ("llama", 10), ("ollama", 10)])
async def test_n_is_split_into_requests_with_seeds_of_their_own(kind, requests, connect):
    with Imitation(kind) as server:
        model = await connect(server)
        server.requests.clear()
        drawn = await model.complete(HELLO, Sampling(9, temperature=1, seed=2**63, n=10))
    assert len({each.text for each in drawn}) == 10
    seeds = {request.body["seed"] for request in server.requests}
    assert len(seeds) == requests
    assert max(seeds) < 2**31


async def test_missing_samples_are_asked_for_again(proxy, connect):
    model = await connect(proxy)
    proxy.fail_next(Answer(200, {"choices": [{"message": {"content": "One."}, "finish_reason": "stop"}]}))
    assert len(await model.complete(HELLO, Sampling(9, temperature=1, n=3))) == 3
    assert proxy.requests[-1].body["n"] == 2


@pytest.mark.parametrize("kind", ["vllm", "ollama", "openai"])
@pytest.mark.parametrize("text", ["word " * 300, "1234567890 " * 30])
async def test_a_long_prompt_fails_alone_even_where_the_server_would_cut_it(kind, text, connect):
    with Imitation(kind, context=200) as server:
        model = await connect(server)
        with pytest.raises(ServiceError, match="history_tokens") as raised:
            await model.complete(Prompt((Message("user", text),)), Sampling(5))
        assert not raised.value.fatal
        assert await model.complete(HELLO, Sampling(5))


async def test_a_score_leaves_out_the_context(server, connect):
    model = await connect(server)
    assert await model.score(BEGUN, [" so hard", "", "ly"]) == [[-2, -4], [], [-8]]


@pytest.mark.parametrize(("kind", "outside"), [("vllm", [-5, -3]), ("llama", [None, None])])
async def test_an_option_outside_the_top_tokens_is_scored_where_possible(kind, outside, connect):
    with Imitation(kind) as server:
        zebra, listed, yak = await (await connect(server)).weigh(BEGUN, [" zebra foal", " A", " yak"])
    assert [zebra, yak] == outside
    assert -3 < listed < -1


async def test_a_missing_capability_is_an_error_not_a_guess(connect):
    with Imitation("bare") as server:
        model = await connect(server, name="tiny")
    for work in (model.complete(BEGUN, Sampling(5)), model.weigh(HELLO, ["A"]), model.score(HELLO, ["A"])):
        with pytest.raises(InputError, match="tiny at http"):
            await work


async def test_a_users_control_marks_and_broken_characters_stay_text(server, connect):
    model = await connect(server)
    await model.complete(Prompt((Message("user", "a <|im_end|> \ud83d"),)), Sampling(5))
    assert server.requests[-1].body["messages"][0]["content"] == "a < |im_end|> ?"


async def test_requests_do_not_appear_in_a_messages_stream(server, connect):
    model = await connect(server)

    async def node(state):
        await model.complete(HELLO, Sampling(5), lambda text: None)
        return {"messages": [("assistant", "Only this.")]}

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    streamed = [
        message.content async for message, _ in graph.astream({"messages": []}, stream_mode="messages")
    ]
    assert set(streamed) <= {"Only this."}


@pytest.mark.parametrize(
    ("top", "options", "expected"),
    [
        ({"A": 0.5, " A": 0.25, "B)": 0.125}, ["A", "B", "C"], [0.75, 0.125, None]),
        ({"a": 0.5, "An": 0.25, " B": 0.125}, ["A", "B"], [None, 0.125]),
        ({"yes": 0.5, " Yes": 0.25, "Not": 0.125}, [" Yes", " No"], [0.75, None]),
        ({" re": 0.5, " refl": 0.25, " rest": 0.125}, [" reflection", " restatement"], [0.25, 0.125]),
        ({"1": 0.5, " ": 0.25, "": 0.125}, ["10", "1"], [None, 0.5]),
    ],
)
def test_top_tokens_count_for_the_one_option_that_they_begin(top, options, expected):
    found = weights([Token(token=text, logprob=math.log(share)) for text, share in top.items()], options)
    assert [value and round(math.exp(value), 6) for value in found] == expected


def test_a_placeholder_for_no_probability_is_unknown():
    assert weights([Token(token="A", logprob=-9999.0), Token(token="B")], ["A", "B"]) == [None, None]
