import pytest

from tactful.errors import InputError, ServiceError
from tactful.models import Capabilities, Message, Prompt, Sampling
from tests.servers import PASSING_FAULTS, Answer, FaultyProxy, Imitation, error

HELLO = Prompt((Message("system", "Be kind."), Message("user", "Hello")))
EXPECTED = {
    "vllm": Capabilities(True, True, True, True, True, 4096),
    "llama": Capabilities(True, True, True, True, False, 4096),
    "ollama": Capabilities(choices=True, probabilities=True, context_tokens=4096),
    "openai": Capabilities(choices=True, probabilities=True),
    "reasoner": Capabilities(choices=True),
    "bare": Capabilities(),
}


@pytest.mark.parametrize("kind", EXPECTED)
async def test_each_kind_of_server_is_recognised_and_then_answers(kind, connect):
    with Imitation(kind) as server:
        model = await connect(server, name="tiny")
        assert model.capabilities == EXPECTED[kind]
        assert model.usage.requests == len(server.requests) <= 16
        drawn = await model.complete(HELLO, Sampling(20, temperature=0.8, n=3, stop=("\n",), min_p=0.1))
    assert len({each.text for each in drawn if each.text and each.finished}) == 3


@pytest.mark.parametrize("kind", ["vllm", "ollama"])
async def test_faults_during_the_probes_do_not_change_what_is_found(kind, connect):
    faults, seen = iter(PASSING_FAULTS.values()), set()

    def first_attempt(request):
        if (key := str((request.path, request.body))) not in seen:
            seen.add(key)
            return next(faults)
        return None

    with Imitation(kind) as server, FaultyProxy(server.url, first_attempt) as proxy:
        assert (await connect(proxy, name="tiny")).capabilities == EXPECTED[kind]


@pytest.mark.parametrize("fault", ["error inside a 200", "empty choices", "other JSON"])
async def test_a_faulty_listing_is_asked_for_again(fault, proxy, connect):
    proxy.fail_next(PASSING_FAULTS[fault])
    assert (await connect(proxy)).capabilities == EXPECTED["vllm"]


async def test_a_model_that_repeats_the_begun_words_is_not_taken_to_continue_them(connect):
    with Imitation("ollama", say=lambda body: "Very well,") as server:
        assert not (await connect(server)).capabilities.prefill


async def test_a_server_that_trims_the_continuation_is_not_given_a_prefill(connect):
    def trimmed(body):
        return "four" if body["messages"][-1]["content"].endswith("three,") else None

    with Imitation(say=trimmed) as server:
        assert not (await connect(server)).capabilities.prefill


async def test_reasoning_is_switched_off_where_that_is_possible(connect):
    def think(body):
        return None if body.get("reasoning_effort") == "none" else "<think>Let me see"

    with Imitation(say=think) as server:
        model = await connect(server)
        assert model.capabilities == EXPECTED["vllm"]
        assert (await model.complete(HELLO, Sampling(20)))[0].text


async def test_a_model_that_always_thinks_gets_room_and_loses_its_thoughts(connect):
    with Imitation(say=lambda body: "<think>First.\nSecond.</think>\n\nHello there.\nMore") as server:
        model = await connect(server)
        (drawn,) = await model.complete(HELLO, Sampling(20, stop=("\n",)))
    assert drawn.text == "Hello there."
    assert not (model.capabilities.prefill or model.capabilities.probabilities)
    assert "stop" not in server.requests[-1].body
    assert server.requests[-1].body["max_tokens"] > 2000


async def test_a_refused_system_role_joins_the_first_question(server, proxy, connect):
    def no_system(request):
        if request.body and request.body["messages"][0]["role"] == "system":
            return error(400, "System role not supported")
        return None

    proxy.fault = no_system
    await (await connect(proxy)).complete(HELLO, Sampling(5))
    assert server.requests[-1].body["messages"] == [{"role": "user", "content": "Be kind.\n\nHello"}]


async def test_the_only_model_needs_no_name_but_one_of_several_does(server, connect):
    assert (await connect(server)).name == "tiny"
    server.names = ("tiny", "tiny-lora")
    with pytest.raises(InputError, match="--model: tiny, tiny-lora"):
        await connect(server)
    await (await connect(server, name="tiny-lora")).complete(HELLO, Sampling(5))
    assert server.requests[-1].body["model"] == "tiny-lora"


async def test_an_unknown_model_is_answered_with_those_that_are_served(server, connect):
    with pytest.raises(ServiceError, match=r"does not exist.*It serves: tiny\.") as raised:
        await connect(server, name="tony")
    assert raised.value.fatal
    assert len(server.requests) == 2


async def test_the_model_that_llama_server_really_serves_is_recorded(connect, caplog):
    with Imitation("llama") as server:
        assert (await connect(server, name="anything")).name == "tiny"
    assert "ignores the name anything" in caplog.text


async def test_a_web_page_is_not_retried_as_a_model_server(proxy, connect):
    proxy.fault = lambda request: Answer(200, b"<!doctype html><html>Welcome</html>")
    with pytest.raises(ServiceError, match="server's address"):
        await connect(proxy)
    assert len(proxy.requests) == 2


async def test_settings_overrule_the_context_and_add_to_each_request(server, connect):
    model = await connect(server, context_tokens=512, extra_body={"top_k": 7})
    await model.complete(HELLO, Sampling(5))
    assert (model.capabilities.context_tokens, server.requests[-1].body["top_k"]) == (512, 7)
