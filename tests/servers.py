"""Loopback servers for tests: an imitation of each provider, and a proxy that breaks requests."""

import json
import random
import re
import socket
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

from tactful.models.server.probes import BEGUN, UNGUESSABLE
from tests.scripted import SYLLABLES


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict | None
    at: float


class Answer(NamedTuple):
    status: int = 200
    body: object = None
    """JSON, or bytes that are sent as they are."""
    headers: dict = {}


DROP = Answer(0)


def error(status, message, code=None, param=None, **headers):
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Answer(status, {"error": {"message": message, "code": code, "param": param}}, named)


def events(*chunks):
    text = "".join(f"data: {each if isinstance(each, str) else json.dumps(each)}\n\n" for each in chunks)
    return Answer(200, f": keep-alive\n\n{text}".encode(), {"content-type": "text/event-stream"})


def delta(text, reason=None):
    return {"choices": [{"delta": {"content": text}, "finish_reason": reason}]}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.owner.sockets.add(self.connection)
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        sent = self.rfile.read(size := int(self.headers.get("content-length", 0)))
        if len(sent) < size:
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(sent) if sent else None, time.monotonic())
        self.server.owner.requests.append(request)
        status, body, headers = self.server.owner.answer(request)
        self.close_connection = not status or "content-length" in headers
        if status:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in (
                {"content-type": "application/json", "content-length": len(data)} | headers
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256


class Loopback:
    """Listens inside a `with`. `stop` then `start` is a restart on the same port."""

    def __init__(self):
        self.port, self.requests, self.sockets, self._listener = 0, [], set(), None

    def start(self):
        self._listener = _Listener(("127.0.0.1", self.port), _Handler)
        self._listener.owner, self.port = self, self._listener.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def stop(self, *_):
        listener, self._listener = self._listener, None
        if listener:
            listener.shutdown()
            listener.server_close()
        while self.sockets:
            with suppress(OSError):
                self.sockets.pop().shutdown(socket.SHUT_RDWR)

    __enter__, __exit__ = start, stop


class Imitation(Loopback):
    """Behaves as `kind` does: vllm, llama, ollama, openai, reasoner (OpenAI's) or bare (text only).

    `say(body)`, when it gives a text, decides the reply.
    """

    def __init__(self, kind="vllm", names=("tiny",), key=None, context=4096, say=lambda body: None):
        super().__init__()
        self.kind, self.names, self.key, self.context, self.say = kind, names, key, context, say

    def answer(self, request):
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        if request.path == "/v1/models" and self.kind != "bare":
            about = {
                "vllm": {"owned_by": "vllm", "max_model_len": self.context},
                "llama": {"owned_by": "llamacpp", "meta": {"n_ctx": self.context}},
            }
            return Answer(200, {"data": [{"id": name} | about.get(self.kind, {}) for name in self.names]})
        if request.path == "/api/ps" and self.kind == "ollama":
            return Answer(
                200, {"models": [{"name": f"{self.names[0]}:latest", "context_length": self.context}]}
            )
        if request.path != "/v1/chat/completions":
            return Answer(404, b"404 page not found")
        return self._refusal(request.body) or self._reply(request.body)

    def _tokens(self, body):
        return sum(len(re.findall(r"\d|[^\s\d]+", message["content"])) + 4 for message in body["messages"])

    def _refusal(self, body):
        if body["model"] not in self.names and self.kind != "llama":
            return error(404, f"The model `{body['model']}` does not exist.", "model_not_found")
        if self._tokens(body) > self.context and self.kind != "ollama":
            return error(400, f"This model's maximum context length is {self.context} tokens.")
        if len(body.get("stop", ())) > 4 or (body.get("n", 1) > 1 and not body.get("temperature", 1)):
            return error(400, "Invalid sampling parameters.")
        if self.kind in ("openai", "reasoner"):
            known = {"model", "messages", "seed", "response_format", "stream", "stream_options"}
            known |= {"max_completion_tokens"}
            if self.kind == "openai":
                known |= {"max_tokens", "temperature", "stop", "n", "logprobs", "top_logprobs"}
            for name in body:
                if name not in known:
                    return error(400, f"Unsupported parameter: '{name}'.", "unsupported_parameter", name)
        return None

    def _reply(self, body):
        count = body.get("n", 1) if self.kind in ("vllm", "openai") else 1
        choices = [self._choice(body, index) for index in range(count)]
        usage = {"prompt_tokens": min(self._tokens(body), self.context), "completion_tokens": 5 * count}
        if body.get("stream"):
            pieces = re.findall(r"(?s).{1,3}", choices[0]["message"]["content"] or "")
            last = delta(None, choices[0]["finish_reason"])
            return events(*map(delta, pieces), last, {"choices": [], "usage": usage}, "[DONE]")
        reply = {"choices": choices, "usage": usage}
        if "prompt_logprobs" in body and self.kind == "vllm":
            words = " ".join(message["content"] for message in body["messages"]).split()
            reply["prompt_logprobs"] = [None, *({word: {"logprob": -len(word)}} for word in words[1:])]
        return Answer(200, reply)

    def _choice(self, body, index):
        if self.kind == "reasoner" and body["max_completion_tokens"] < 1000:
            return {"message": {"role": "assistant", "content": None}, "finish_reason": "length"}
        rng = random.Random(f"{body.get('seed', 0) + index}{body['messages']}")
        last = body["messages"][-1]
        continues = self.kind == "llama" or (self.kind == "vllm" and body.get("continue_final_message"))
        begun = last["content"] if last["role"] == "assistant" and continues else ""
        text = self.say(body) or self._text(body, begun, rng)
        echo = begun if self.kind == "llama" and not body.get("stream") else ""
        choice = {"message": {"role": "assistant", "content": echo + text}, "finish_reason": "stop"}
        if body.get("logprobs") and self.kind != "bare":
            top = [{"token": letter, "logprob": -1 - 2 * rng.random()} for letter in "ABCDEFGH"]
            choice["logprobs"] = {"content": [{"top_logprobs": top}]}
        return choice

    def _text(self, body, begun, rng):
        if self.kind == "vllm" and (choices := body.get("structured_outputs", {}).get("choice")):
            return rng.choice(choices)
        if self.kind == "llama" and body.get("grammar", "").replace('"', "").replace(" ", "").endswith(
            UNGUESSABLE
        ):
            return UNGUESSABLE
        if self.kind != "bare" and (wanted := body.get("response_format")):
            answers = wanted["json_schema"]["schema"]["properties"]["answer"]["enum"]
            return json.dumps({"answer": rng.choice(answers)})
        if begun.startswith(BEGUN):
            return " four" if begun.endswith(",") else ", four"
        if body.get("max_tokens") == 16 and body.get("temperature") == 1:  # a vote
            return rng.choice("AB")
        words = " ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(6))
        return f"{' ' if begun[-1:].isalpha() else ''}{words.capitalize()}{rng.choice('.?')}"


class FaultyProxy(Loopback):
    """Passes requests on to `upstream`, except those for which `fault(request)` gives an answer."""

    def __init__(self, upstream, fault=lambda request: None):
        super().__init__()
        self.upstream, self.fault = urlsplit(upstream).netloc, fault

    def fail_next(self, *faults):
        """Each is an answer, or a function of the request that gives one."""
        waiting = iter(faults)
        self.fault = lambda request: each(request) if callable(each := next(waiting, None)) else each

    def answer(self, request):
        if fault := self.fault(request):
            return fault
        upstream = HTTPConnection(self.upstream, timeout=120)
        try:
            headers = {name: value for name, value in request.headers.items() if name != "content-length"}
            body = request.body and json.dumps(request.body)
            upstream.request("POST" if body else "GET", request.path, body, headers | {"connection": "close"})
            response = upstream.getresponse()
            return Answer(
                response.status, response.read(), {"content-type": response.getheader("content-type")}
            )
        finally:
            upstream.close()


def stall(seconds):
    return lambda request: time.sleep(seconds) or DROP


PASSING_FAULTS = {
    "429": error(429, "Rate limit reached.", retry_after=0.01),
    "429 without a wait": error(429, "Slow down."),
    "500": error(500, "Internal error."),
    "502 as a page": Answer(502, b"<html><h1>Bad gateway</h1></html>", {"content-type": "text/html"}),
    "503": error(503, "Loading model"),
    "dropped": DROP,
    "dropped in the body": Answer(200, b'{"choices": [', {"content-length": "500"}),
    "error inside a 200": Answer(200, {"error": {"code": 502, "message": "Provider returned error"}}),
    "error inside a choice": Answer(
        200, {"choices": [{"message": {"content": "Hal"}, "finish_reason": "error"}]}
    ),
    "empty choices": Answer(200, {"choices": []}),
    "null choices": Answer(200, {"choices": None}),
    "not JSON": Answer(200, b"\n\n  "),
    "other JSON": Answer(200, ["x"]),
}
