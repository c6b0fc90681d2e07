"""Single requests through a faulty proxy."""

import asyncio
import logging
import pickle
import time
import traceback
from email.utils import formatdate

import pytest

from tactful.errors import ServiceError
from tactful.models import Message, Prompt, Sampling
from tactful.models.budget import BudgetSpent, allow
from tests.servers import PASSING_FAULTS, Answer, Imitation, delta, error, events, stall

HELLO = Prompt((Message("user", "Hello"),))
KEY = "k3y-0123456789abcdef"


async def hello(model, on_text=None, prompt=HELLO):
    (drawn,) = await model.complete(prompt, Sampling(20), on_text)
    return drawn.text


@pytest.mark.parametrize("on_text", [None, lambda text: None], ids=["whole", "streamed"])
async def test_each_passing_fault_costs_one_more_request(on_text, proxy, connect):
    model = await connect(proxy)
    expected = await hello(model)
    for name, fault in PASSING_FAULTS.items():
        proxy.requests.clear()
        before = model.usage.requests
        proxy.fail_next(fault)
        assert await hello(model, on_text) == expected, name
        assert len(proxy.requests) == model.usage.requests - before == 2, name


async def test_a_request_that_hangs_is_sent_again(proxy, connect):
    model = await connect(proxy, timeout=0.5)
    proxy.requests.clear()
    proxy.fail_next(stall(30))
    assert await asyncio.wait_for(hello(model), 20)
    assert len(proxy.requests) >= 2


@pytest.mark.parametrize("as_date", [False, True])
async def test_one_429_holds_back_every_request(as_date, proxy, connect, caplog):
    caplog.set_level(logging.DEBUG, "tactful")
    model = await connect(proxy, patience=0)
    proxy.requests.clear()
    proxy.fail_next(
        error(429, "Slow down.", retry_after=formatdate(time.time() + 2, usegmt=True) if as_date else 1)
    )
    earliest = time.monotonic() + 1
    first = asyncio.create_task(hello(model))
    while "Retrying" not in caplog.text:
        await asyncio.sleep(0.01)
    await asyncio.gather(first, *(hello(model) for _ in range(5)))
    assert len(proxy.requests) == 7
    assert min(request.at for request in proxy.requests[1:]) >= earliest - 0.05


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (error(401, "No auth credentials found"), "Put its key in TACTFUL_API_KEY"),
        (error(403, "Forbidden"), "Put its key"),
        (error(429, "You exceeded your current quota.", "insufficient_quota"), "Add credit"),
        (error(429, "You exceeded your current quota, please check your plan."), "Add credit"),
        (error(402, "Insufficient credits"), "Add credit"),
        (Answer(200, {"error": {"code": 402, "message": "Top up"}}), "Add credit"),
        (error(400, "tiny is not a valid model ID"), "model's name"),
        (error(429, "Daily limit.", retry_after=86400), "86,400 s"),
        (Answer(307, b"", {"location": "/v1/elsewhere"}), "server's address"),
    ],
)
async def test_a_lasting_refusal_is_fatal_at_once(fault, words, proxy, connect):
    model = await connect(proxy)
    proxy.requests.clear()
    proxy.fault = lambda request: fault
    with pytest.raises(ServiceError, match=words) as raised:
        await hello(model)
    assert pickle.loads(pickle.dumps(raised.value)).fatal
    assert len(proxy.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "the request exceeds the available context size", "exceed_context_size_error"),
        error(500, "Context size has been exceeded."),
        error(403, "Your input was flagged by moderation"),
        error(422, "Unprocessable"),
    ],
)
async def test_a_refusal_of_one_prompt_fails_it_alone(fault, proxy, connect):
    model = await connect(proxy)
    proxy.fail_next(fault)
    with pytest.raises(ServiceError) as raised:
        await hello(model)
    assert not raised.value.fatal


async def test_a_402_with_a_wait_is_a_rate_limit(proxy, connect):
    model = await connect(proxy)
    proxy.fail_next(error(402, "Too much in flight", retry_after=0))
    assert await hello(model)


@pytest.mark.parametrize(("poison", "fatal"), [("Hello", False), ("", True)])
async def test_a_fault_that_stays_is_fatal_only_if_every_request_meets_it(poison, fatal, proxy, connect):
    model = await connect(proxy, patience=0.3)
    proxy.fault = lambda request: error(500, "Crashed") if poison in str(request.body) else None
    with pytest.raises(ServiceError, match=r"500 \(Crashed\)") as raised:
        await hello(model)
    assert raised.value.fatal == fatal


async def test_a_restart_is_waited_for_but_not_for_ever(proxy, connect):
    patient, hasty = await connect(proxy), await connect(proxy, patience=0.2)
    proxy.stop()
    waiting = asyncio.create_task(hello(patient))
    with pytest.raises(ServiceError, match="cannot be reached") as raised:
        await hello(hasty)
    assert raised.value.fatal
    proxy.start()
    assert await waiting


async def test_a_server_that_was_never_there_is_not_waited_for(server, connect):
    server.stop()
    with pytest.raises(ServiceError, match="cannot be reached") as raised:
        await asyncio.wait_for(connect(server, patience=3600), 60)
    assert raised.value.fatal


async def test_retries_spend_the_budget(proxy, connect):
    model = await connect(proxy)
    proxy.requests.clear()
    proxy.fault = lambda request: PASSING_FAULTS["429"]
    with allow(3), pytest.raises(BudgetSpent):
        await hello(model)
    assert len(proxy.requests) == 3


async def test_a_broken_stream_goes_on_only_with_the_words_already_shown(server, proxy, connect):
    model, shown = await connect(proxy), []
    server.say = lambda body: "It is hard."
    proxy.fail_next(events(delta("It is")), events(delta("It"), {"error": {"message": "Provider lost"}}))
    assert await hello(model, shown.append) == "It is hard."
    assert shown == sorted(set(shown))
    proxy.fail_next(events(delta("Something else")))
    with pytest.raises(ServiceError, match="changed after part of it was shown"):
        await hello(model, shown.append)


async def test_a_server_that_ignores_stream_still_answers(proxy, connect):
    model = await connect(proxy)
    proxy.fail_next(Answer(200, {"choices": [{"message": {"content": [{"type": "text", "text": "Hi."}]}}]}))
    assert await hello(model, lambda text: None) == "Hi."


async def test_nothing_of_a_hosted_provider_is_sent_to_another_server(server, connect, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENROUTER_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Token: {KEY}")
    await connect(server)
    assert KEY not in str(server.requests)
    assert not any("authorization" in request.headers for request in server.requests)


async def test_a_proxy_in_the_environment_does_not_get_loopback_traffic(server, proxy, connect, monkeypatch):
    for variable in ("http_proxy", "all_proxy", "OPENAI_PROXY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    await connect(server)
    assert server.requests
    assert not proxy.requests


@pytest.mark.parametrize("variable", [None, "LAB_KEY"])
async def test_the_key_comes_from_the_environment(variable, connect, monkeypatch):
    monkeypatch.setenv(variable or "TACTFUL_API_KEY", f" {KEY}\n")
    with Imitation(key=KEY) as server:
        assert await hello(await connect(server, api_key_env=variable))


@pytest.mark.parametrize("status", [200, 400, 401, 500])
async def test_a_key_that_the_server_quotes_reaches_no_error_or_log(
    status, proxy, connect, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("TACTFUL_API_KEY", KEY)
    model = await connect(proxy, patience=0.2)
    proxy.fault = lambda request: error(status, f"Bad {KEY}\n\x1b[2J {'x' * 5000}")
    with pytest.raises(ServiceError) as raised:
        await hello(model)
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert str(raised.value).isprintable()
    assert len(str(raised.value)) < 400
