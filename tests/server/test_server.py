import asyncio
import json
import logging
import socket
import threading
from contextlib import contextmanager

import httpx
import openai
import pytest
import uvicorn

from tactful import InputError, ServiceError, Supporter
from tactful.server import create_app, listen
from tests.scripted import ScriptedModel, whole
from tests.supporter.models import Gated, until

ROUTE = "/chat/completions"
WEB = httpx.Client(headers={"Connection": "close"})  # making one costs more than a request does


@contextmanager
def served(model, planner="none", **limits):
    server = uvicorn.Server(
        uvicorn.Config(create_app(Supporter(model, planner=planner), **limits), log_config=None)
    )
    with listen("127.0.0.1", 0, has_key=False) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def client(url, kind=openai.OpenAI, key="unused"):
    return kind(base_url=url, api_key=key, max_retries=0)


def asking(text, **more):
    return {"model": "tactful", "messages": [{"role": "user", "content": text}], **more}


def held(url):
    return WEB.get(url.removesuffix("/v1") + "/health").json()["requests"]


@pytest.fixture(scope="module")
def planned():
    model = ScriptedModel()
    with served(model, "likelihood") as url:
        yield url, model


def test_the_official_client(planned):
    url, model = planned
    api = client(url)
    assert [each.id for each in api.models.list()] == ["tactful"]
    messages = [
        {"role": "system", "content": "You are a doctor."},
        {"role": "user", "content": "I lost my job"},
        {"role": "assistant", "content": [{"type": "text", "text": "What happened?"}]},
        {
            "role": "user",
            "content": [{"type": "text", "text": "They closed"}, {"type": "text", "text": "the shop"}],
        },
    ]
    answer = api.chat.completions.create(model="tactful", messages=messages, temperature=0.2)
    prompt = whole(model.prompts[-1])
    assert (
        "What happened?" in prompt and "They closed the shop" in prompt and "You are a doctor" not in prompt
    )
    assert answer.tactful["decisions"][-1]["choice"] == answer.tactful["skill"]
    with api.chat.completions.stream(model="tactful", messages=messages) as stream:
        chunks = [each.chunk for each in stream if each.type == "chunk"]
        assert stream.get_final_completion().choices[0].message.content == answer.choices[0].message.content
    assert chunks[-1].tactful == answer.tactful and chunks[-1].choices[0].finish_reason == "stop"


def test_a_hand_off_is_known_again_in_the_clients_history(planned):
    url, model = planned
    request = asking("I want to kill myself")
    answer = client(url).chat.completions.create(**request)
    assert answer.tactful["crisis"] and "988" in answer.choices[0].message.content
    request["messages"] += [answer.choices[0].message, {"role": "user", "content": "My sister is here."}]
    assert client(url).chat.completions.create(**request).tactful["crisis"] is None
    assert "Someone may be at risk" in whole(model.prompts[-1])


BAD = {
    "cut json": (b'{"messages": [', 400, "Invalid JSON"),
    "not utf-8": (b"\xff\xfe", 400, "Invalid JSON"),
    "deep": (b"[" * 100_000, 400, "Invalid JSON"),
    "a list": ([], 400, "object"),
    "no messages": ({"messages": []}, 400, "messages"),
    "many messages": ({"messages": [{"role": "user", "content": "a"}] * 2001}, 400, "2000"),
    "role": ({"messages": [{"role": "robot", "content": "a"}]}, 400, "messages.0.role"),
    "number": (asking(7), 400, "string or a list"),
    "empty": (asking(None), 400, "empty"),
    "image": (asking([{"type": "image_url", "image_url": {"url": "data:,"}}]), 400, "Only text"),
    "system alone": ({"messages": [{"role": "system", "content": "a"}]}, 400, "from the user"),
    "n": (asking("a", n=2), 400, "n: "),
    "long message": (asking("a" * 8001, stream=True), 400, "8,000"),
    "large body": (asking("a" * 1_000_000), 413, "1,000,000"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BAD.values(), ids=BAD)
def test_bad_requests_get_openai_shaped_errors(planned, body, status, cause):
    url, model = planned
    asked = model.usage.requests
    response = WEB.post(url + ROUTE, content=body if isinstance(body, bytes) else json.dumps(body))
    error = response.json()["error"]
    assert (response.status_code, error["type"]) == (status, "invalid_request_error")
    assert cause in error["message"] and set(error) == {"message", "type", "param", "code"}
    assert model.usage.requests == asked


def test_a_body_of_unstated_length_and_an_unknown_route(planned):
    url, _ = planned
    assert WEB.post(url + ROUTE, content=iter([b" " * 100_000] * 11)).status_code == 413
    assert WEB.get(f"{url}/embeddings").json()["error"]["code"] == "unknown_route"


async def test_fifty_clients_get_their_own_answers_and_none_is_logged(caplog):
    caplog.set_level(logging.DEBUG, "tactful")
    caplog.set_level(logging.DEBUG, "uvicorn")

    async def ask(n):
        answer = await api.chat.completions.create(**asking(f"tag{n}", stream=bool(n % 2)))
        if n % 2:
            return "".join([chunk.choices[0].delta.content or "" async for chunk in answer])
        return answer.choices[0].message.content

    with served(Gated()) as url:
        async with client(url, openai.AsyncOpenAI) as api:
            answers = await asyncio.gather(*map(ask, range(50)))
    assert all(f" tag{n}." in answer for n, answer in enumerate(answers))
    assert "POST /v1" in caplog.text and "tag1" not in caplog.text


@pytest.mark.parametrize("stream", [True, False])
def test_a_full_server_refuses_and_a_client_that_leaves_frees_its_place(stream):
    def connect():
        body = json.dumps(asking("tag1", stream=stream))
        connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port))
        connection.sendall(
            f"POST /v1{ROUTE} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        return connection

    model = Gated()
    model.open.clear()
    with served(model, concurrency=1, max_waiting=1) as url:
        with connect():
            until(lambda: model.writing)
            with connect():
                until(lambda: held(url) == 2)
                with pytest.raises(openai.RateLimitError):
                    client(url).chat.completions.create(**asking("tag2", stream=stream))
            until(lambda: held(url) == 1)
        until(lambda: held(url) == model.writing == 0)
        model.open.set()
        assert "tag3" in client(url).chat.completions.create(**asking("tag3")).choices[0].message.content


def test_streaming_is_real_and_a_failure_reaches_the_client():
    model = Gated()
    model.open.clear()
    with served(model) as url:
        chunks = client(url).chat.completions.create(**asking("tag1", stream=True))
        assert next(chunks).choices[0].delta.role == "assistant"
        assert "tag1" in next(chunks).choices[0].delta.content and model.writing
        model.broken = True
        model.open.set()
        with pytest.raises(openai.APIError, match="is down"):
            list(chunks)
        with pytest.raises(openai.InternalServerError, match="is down"):
            client(url).chat.completions.create(**asking("tag2"))


def test_a_key_is_needed_when_one_is_set():
    with served(Gated(), api_key="sesame") as url:
        with pytest.raises(openai.AuthenticationError):
            client(url, key="wrong").chat.completions.create(**asking("tag1"))
        assert WEB.get(f"{url}/models").status_code == 401 and held(url) == 0
        assert client(url, key="sesame").chat.completions.create(**asking("tag1")).choices


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_only_loopback_goes_without_a_key(host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda address, **options: address)  # nothing is bound
    with pytest.raises(InputError, match="TACTFUL_SERVE_KEY"):
        listen(host, 8000, has_key=False)
    assert listen(host, 8000, has_key=True)[1] == 8000


def test_a_taken_port_is_named():
    with listen("localhost", 0, has_key=False) as taken, pytest.raises(ServiceError, match="--port"):
        listen("localhost", taken.getsockname()[1], has_key=False)
