"""The routes. The server keeps no conversation: each request brings its own."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from langchain_core.messages import BaseMessage
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from tactful.errors import InputError, ServiceError, TactfulError
from tactful.graphs.chat import check_messages
from tactful.server.wire import MODEL_ID, Answer, ChatRequest, Refusal, event
from tactful.supporter import Supporter

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
BODY_SECONDS = 30


class _Slots:
    def __init__(self, concurrency: int, max_waiting: int) -> None:
        self._free = asyncio.Semaphore(concurrency)
        self._most = concurrency + max_waiting
        self.requests = 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if self.requests >= self._most:
            raise Refusal(429, "too_many_requests", "Too many requests are waiting. Try again shortly.")
        self.requests += 1
        try:
            async with self._free:
                yield
        finally:
            self.requests -= 1


def create_app(
    supporter: Supporter, *, api_key: str | None = None, concurrency: int = 8, max_waiting: int = 64
) -> FastAPI:
    """An OpenAI-compatible app. With `api_key`, the `/v1` routes need it as a bearer token."""
    app = FastAPI(openapi_url=None)
    slots = _Slots(concurrency, max_waiting)
    started = int(time.time())

    async def authorised(request: Request) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode("latin-1"), (api_key or "").encode())
        if api_key and not (matches and scheme.lower() == "bearer"):
            raise Refusal(401, "invalid_api_key", "Send the server's key as 'Authorization: Bearer KEY'.")

    @app.exception_handler(Refusal)
    @app.exception_handler(InputError)
    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: Exception) -> Response:
        return _refusal(error).response()

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "requests": slots.requests}

    @app.get("/v1/models", dependencies=[Depends(authorised)])
    async def models() -> dict[str, Any]:
        model = {"id": MODEL_ID, "object": "model", "created": started, "owned_by": "tactful"}
        return {"object": "list", "data": [model]}

    @app.post("/v1/chat/completions", dependencies=[Depends(authorised)])
    async def completions(request: Request) -> Response:
        asked = ChatRequest.parse(await _body(request))
        messages = asked.conversation()
        check_messages(messages)  # now, so that a bad request does not wait for a slot
        return _Attended(_streamed if asked.stream else _whole, parts(messages))

    async def parts(messages: list[BaseMessage]) -> AsyncGenerator[str | BaseMessage]:
        """The reply's text piece by piece, then the reply."""
        run: Any = supporter.graph.astream(
            {"messages": messages}, stream_mode=["custom", "values"], subgraphs=True
        )
        async with slots.take(), aclosing(run):
            async for inside, mode, value in run:
                if mode == "custom":
                    yield value["text"]
                elif not inside:
                    reply = value["messages"][-1]
        yield reply

    return app


async def _body(request: Request) -> bytes:
    too_large = Refusal(413, "body_too_large", f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "body_incomplete", f"The body did not arrive within {BODY_SECONDS} s.") from None
    return bytes(body)


Parts = AsyncGenerator[str | BaseMessage]


class _Attended(Response):
    """A response that is worked on only for as long as its client stays."""

    def __init__(
        self, respond: Callable[[Parts, Scope, Receive, Send], Awaitable[None]], parts: Parts
    ) -> None:
        super().__init__()
        self._respond, self._parts = respond, parts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            work.cancel()

        async def respond() -> None:
            try:
                async with aclosing(self._parts):
                    await self._respond(self._parts, scope, receive, send)
            except Exception as error:
                await _refusal(error).response()(scope, receive, send)
            watcher.cancel()

        async with asyncio.TaskGroup() as tasks:
            work, watcher = tasks.create_task(respond()), tasks.create_task(watch())


async def _whole(parts: Parts, scope: Scope, receive: Receive, send: Send) -> None:
    [reply] = [part async for part in parts if isinstance(part, BaseMessage)]
    await JSONResponse(Answer().whole(reply))(scope, receive, send)


async def _streamed(parts: Parts, scope: Scope, receive: Receive, send: Send) -> None:
    async def write(text: str, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

    part = await anext(parts)  # before the headers, so that an early failure still gets its own status
    headers = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    answer = Answer()
    await write(answer.chunk({"role": "assistant", "content": ""}))
    try:
        while isinstance(part, str):
            await write(answer.chunk({"content": part}))
            part = await anext(parts)
        last = answer.chunk({}, part)
    except Exception as error:
        last = event(_refusal(error).body)
    await write(f"{last}data: [DONE]\n\n", more=False)


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, "unknown_route", f"{error.detail}. Use POST /v1/chat/completions.")
    if isinstance(error, InputError):
        return Refusal(400, "invalid_value", str(error), "messages")
    log.warning("A request failed: %s", type(error).__name__)  # its message might quote the conversation
    if isinstance(error, TactfulError):
        return Refusal(503 if isinstance(error, ServiceError) else 502, "model_failed", str(error))
    return Refusal(500, "internal_error", f"The server failed with {type(error).__name__}.")
