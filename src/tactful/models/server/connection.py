"""HTTP to one server: a request goes in; a well-formed reply, or an error of one line, comes out."""

import asyncio
import json
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from time import monotonic, time
from typing import Any, TypeVar

import aiohttp
import httpx2
import openai
from pydantic import ValidationError

from tactful.models import address, budget
from tactful.models.base import Usage
from tactful.models.faults import Cause, Refusal, cause_of, quotable
from tactful.models.server.client import CONNECT_SECONDS, client_for
from tactful.models.server.retry import Fault, Retrier
from tactful.models.server.wire import Choice, Reply, Said
from tactful.models.settings import ModelSettings
from tactful.sync import background_loop

T = TypeVar("T")
CHAT = "/chat/completions"


class Connection:
    """Its traffic runs on the background loop, since a pooled socket belongs to one loop."""

    def __init__(self, settings: ModelSettings) -> None:
        assert settings.base_url
        self.url, self.usage = settings.base_url, Usage()
        self.key_variable, self._key = address.key_for(self.url, settings.api_key_env)
        self._timeout, self._patience = settings.timeout, settings.patience
        self._retrier = Retrier(self.url)
        self._known_good: dict[str, Any] | None = None
        self._client = client_for(self.url, self._key)

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    async def listing(self, path: str, key: str) -> list[dict[str, Any]]:
        """The list under `key` at `path`; empty where the server has none. Fails soon if nothing listens."""

        async def attempt() -> list[dict[str, Any]]:
            async with self._attempt(min(CONNECT_SECONDS, self._timeout)):
                data = self._json(await self._client.get(path, cast_to=httpx2.Response))
            if not (isinstance(data, dict) and isinstance(data.get(key), list)):
                raise Fault(Cause.BROKEN, "answered with no list")
            return [each for each in data[key] if isinstance(each, dict)]

        try:
            return await _in_background(self._retrier.run(attempt, min(2, self._patience)))
        except Fault as fault:
            if fault.cause is Cause.UNREACHABLE and not self._retrier.succeeded_at:
                raise self._refusal(fault, fatal=True) from None
            return []

    async def ask(self, body: dict[str, Any], path: str = CHAT) -> Reply:
        reply = await self._retried(lambda: self._post(body, path))
        self._known_good = self._known_good or body
        return reply

    async def stream(self, body: dict[str, Any], on_raw: Callable[[str], object]) -> Reply:
        """`on_raw` gets all the text of the present attempt, on the background loop."""
        return await self._retried(lambda: self._stream(body, on_raw))

    async def _retried(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        async def retried() -> Reply:
            began = monotonic()
            try:
                return await self._retrier.run(attempt, self._patience)
            except Fault as fault:
                fatal = fault.cause.fatal or (fault.cause.passing and await self._down(fault, began))
                raise self._refusal(fault, fatal) from None

        return await _in_background(retried())

    async def _down(self, fault: Fault, began: float) -> bool:
        """Whether the server fails every request, or only this one."""
        if fault.cause is not Cause.BROKEN or not self._known_good:
            return True
        if self._retrier.succeeded_at > (began + monotonic()) / 2:  # others got through meanwhile
            return False
        try:
            await self._post(self._known_good, CHAT)
        except Fault:
            return True
        return False

    async def _post(self, body: dict[str, Any], path: str) -> Reply:
        async with self._attempt(self._timeout):
            # The whole URL, since the client is slow to join one.
            response = await self._client.post(self.url + path, body=body, cast_to=httpx2.Response)
        reply = self._reply(self._json(response))
        if not reply.choices:
            raise Fault(Cause.BROKEN, "answered with no choices")
        return reply

    async def _stream(self, body: dict[str, Any], on_raw: Callable[[str], object]) -> Reply:
        text, reason, usage = "", None, None
        async with self._attempt(self._timeout):
            response = await self._client.post(CHAT, body=body, cast_to=httpx2.Response, stream=True)
            try:
                if "event-stream" not in response.headers.get("content-type", ""):  # it ignored `stream`
                    await response.aread()
                    reply = self._reply(self._json(response))
                    if reply.choices:
                        return reply
                async for line in response.aiter_lines():
                    if not line.startswith("data:") or line[5:].strip() == "[DONE]":
                        continue
                    chunk = self._reply(json.loads(line[5:]), count=False)
                    usage = chunk.usage or usage
                    for choice in chunk.choices or ():
                        text, reason = text + choice.raw, choice.finish_reason or reason
                        on_raw(text)
            except json.JSONDecodeError:
                raise Fault(Cause.BROKEN, "sent a stream that is not JSON") from None
            finally:
                await response.aclose()
        if reason is None:
            raise Fault(Cause.BROKEN, "ended its stream before the reply was complete")
        reply = Reply(choices=[Choice(message=Said(content=text), finish_reason=reason)], usage=usage)
        reply.add_to(self.usage)
        return reply

    @asynccontextmanager
    async def _attempt(self, seconds: float) -> AsyncIterator[None]:
        budget.spend()
        self.usage.requests += 1
        try:
            async with asyncio.timeout(seconds):  # on the whole, since OpenRouter trickles blank lines
                yield
        except openai.APIStatusError as error:
            raise self._fault(error.status_code, error.body, error.response.headers) from None
        except TimeoutError:
            raise Fault(Cause.BROKEN, f"did not answer within {seconds:g} s") from None
        except (openai.APIConnectionError, httpx2.RequestError, aiohttp.ClientError) as error:
            raise _broken_off(error) from None

    def _json(self, response: httpx2.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            cause = (
                Cause.BROKEN if self._known_good or b"<html" not in response.content.lower() else Cause.MODEL
            )
            raise Fault(cause, "answered with something other than JSON") from None

    def _reply(self, data: Any, count: bool = True) -> Reply:
        try:
            reply = Reply.model_validate(data)
        except ValidationError:
            raise Fault(Cause.BROKEN, "answered with JSON that is not a chat completion") from None
        if count:
            reply.add_to(self.usage)
        if error := reply.failure:
            code = str(error.get("code")) if isinstance(error, dict) else ""
            raise self._fault(
                int(code) if code.isdecimal() and len(code) == 3 else 200, error, httpx2.Headers()
            )
        return reply

    def _fault(self, status: int, body: Any, headers: httpx2.Headers) -> Fault:
        fields = body if isinstance(body, dict) else {"message": body}
        wait = _retry_after(headers)
        cause = cause_of(status, str(body), wait is not None)
        # A refusal of a key often quotes part of it.
        said = "" if cause is Cause.KEY else quotable(str(fields.get("message") or body or ""), [self._key])
        what = f"answered {'with an error' if status == 200 else status}{said and f' ({said})'}"
        if wait and cause.passing:
            what += f" and asks for a wait of {wait:,.0f} s"
        return Fault(cause, what, wait, str(fields.get("param") or ""))

    def _refusal(self, fault: Fault, fatal: bool) -> Refusal:
        advice = fault.cause.value
        if fault.cause is Cause.KEY:
            variable = self.key_variable
            advice = f"It refuses the key in {variable}." if self._key else f"Put its key in {variable}."
        return Refusal(f"{self.url} {fault}. {advice}".strip(), fatal, fault.cause, f"{fault.param} {fault}")


def _broken_off(error: BaseException) -> Fault:
    """The layers above aiohttp give one class to a refused and a dropped connection."""
    match error:
        case aiohttp.ClientConnectorError(os_error=ConnectionRefusedError()):
            return Fault(Cause.UNREACHABLE, "cannot be reached (connection refused)")
        case aiohttp.ClientConnectorError():
            return Fault(Cause.UNREACHABLE, f"cannot be reached ({quotable(str(error.os_error), [])})")
        case aiohttp.ConnectionTimeoutError():
            return Fault(Cause.UNREACHABLE, "cannot be reached (timed out)")
        case aiohttp.ClientHttpProxyError():
            return Fault(Cause.UNREACHABLE, f"cannot be reached (the proxy answered {error.status})")
    return _broken_off(error.__cause__) if error.__cause__ else Fault(Cause.BROKEN, "dropped the connection")


def _retry_after(headers: httpx2.Headers) -> float | None:
    """Retry-After holds seconds or a date."""
    value = headers.get("retry-after", "")
    for read in (float, lambda date: parsedate_to_datetime(date).timestamp() - time()):
        with suppress(ValueError, OverflowError):
            if math.isfinite(seconds := read(value)):
                return max(seconds, 0)
    return None


async def _in_background(work: Coroutine[Any, Any, T]) -> T:
    if (loop := background_loop()) is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
