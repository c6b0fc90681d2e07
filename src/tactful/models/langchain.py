"""Any LangChain chat model as a `Model`."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from langchain_core import exceptions
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.constants import TAG_NOSTREAM
from pydantic import SecretStr

from tactful.errors import InputError
from tactful.models import budget, replies
from tactful.models.base import Capabilities, Completion, Prompt, Sampling, Usage, defuse
from tactful.models.faults import Cause, Refusal, cause_of, quotable
from tactful.models.together import together
from tactful.sync import background_loop

log = logging.getLogger(__name__)

_UNSEEN: RunnableConfig = {"tags": [TAG_NOSTREAM]}  # or each vote would appear in a `messages` stream
_THREADS = ThreadPoolExecutor(256, "tactful-langchain")  # the loop's own few would cap the concurrency
_CAPS = ("max_tokens", "max_output_tokens", "max_new_tokens", "num_predict")
_REASONS = ("finish_reason", "stop_reason", "done_reason", "stopReason")
_CUT_OFF = ("length", "max_tokens", "content_filter", "safety")
_CAUSES = {
    exceptions.ContextOverflowError: Cause.TOO_LONG,
    exceptions.ModelAuthenticationError: Cause.KEY,
    exceptions.ModelNotFoundError: Cause.MODEL,
    exceptions.ModelInvalidRequestError: Cause.REFUSED,
}


class LangChainModel:
    """Uses only what all chat models share. Retrying is left to the chat model, which does it already."""

    def __init__(self, chat_model: Any) -> None:
        if not isinstance(chat_model, Runnable):
            raise InputError(
                f"model must be a name or a LangChain chat model, not {type(chat_model).__name__}."
            )
        self._chat: Any = chat_model
        self._inner: Any = getattr(chat_model, "bound", chat_model)  # under `bind` and `with_retry`
        self._tunable = True
        self._users_loop: asyncio.AbstractEventLoop | None = None
        fields = vars(self._inner)
        names = (fields.get(key) for key in ("model_name", "model", "model_id"))
        self.name = next(
            (name for name in names if name and isinstance(name, str)), type(self._inner).__name__
        )
        context = (fields.get("profile") or {}).get("max_input_tokens")
        self.capabilities = Capabilities(context_tokens=context)
        self.usage = Usage()

    def count_tokens(self, text: str) -> int:
        return replies.estimate_tokens(text)

    async def complete(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], None] | None = None
    ) -> list[Completion]:
        if prompt.prefill:
            raise InputError(f"{self.name} cannot continue a begun answer.")
        growing = replies.Growing(on_text, stop=sampling.stop) if on_text and sampling.n == 1 else None
        seeds = range(sampling.seed, sampling.seed + sampling.n)
        drawn = await together(self._draw(prompt, replace(sampling, seed=seed), growing) for seed in seeds)
        return [growing.check(each, self.name) for each in drawn] if growing else drawn

    async def weigh(self, prompt: Prompt, options: Any) -> list[float | None]:
        raise InputError(f"{self.name} shows no token probabilities. Give its server as base_url instead.")

    async def score(self, prompt: Prompt | str, continuations: Any) -> list[list[float]]:
        raise InputError(f"{self.name} cannot score a given text. Use vLLM or the embedded model.")

    async def _draw(self, prompt: Prompt, sampling: Sampling, growing: replies.Growing | None) -> Completion:
        """A model that refuses our values, or reasons until our cap, runs as it was configured."""
        if self._tunable:
            try:
                raw, finished = await self._call(
                    self._tuned(sampling), prompt, list(sampling.stop[:4]), growing
                )
                drawn = replies.completion(raw, finished, stop=sampling.stop)
                if drawn.text or (finished and not replies.thinks(raw)):
                    return drawn
            except Refusal as failure:
                if failure.cause is not Cause.REFUSED:
                    raise
        raw, finished = await self._call(self._chat, prompt, [], growing)
        if self._tunable:
            self._tunable = False
            log.info(
                "%s runs with its own temperature and token cap, as it does not work with ours.", self.name
            )
        return replies.completion(raw, finished, stop=sampling.stop)

    def _tuned(self, sampling: Sampling) -> Any:
        """A copy with our values in the fields that it has. Keywords of a call differ between providers."""
        ours = dict.fromkeys(_CAPS, sampling.max_tokens) | {
            "temperature": sampling.temperature,
            "seed": sampling.seed % 2**31,
        }
        update = {key: value for key, value in ours.items() if key in vars(self._chat)}
        return self._chat.model_copy(update=update) if update else self._chat

    async def _call(
        self, chat: Any, prompt: Prompt, stop: list[str], growing: replies.Growing | None
    ) -> tuple[str, bool]:
        budget.spend()
        self.usage.requests += 1
        messages = [(role, defuse(content)) for role, content in prompt.messages]
        arguments = {"input": messages, "config": _UNSEEN} | ({"stop": stop} if stop else {})
        try:
            message = await self._send(chat, arguments, growing)
        except Exception as error:  # each provider raises classes of its own
            raise self._failure(error) from None
        counts = getattr(message, "usage_metadata", None) or {}
        self.usage.prompt_tokens += counts.get("input_tokens", 0)
        self.usage.completion_tokens += counts.get("output_tokens", 0)
        self.usage.cached_tokens += counts.get("input_token_details", {}).get("cache_read") or 0
        about = getattr(message, "response_metadata", {})
        cut_off = any(str(about.get(key)).lower() in _CUT_OFF for key in _REASONS)
        return _text(message), not (cut_off or about.get("status") == "incomplete")

    async def _send(self, chat: Any, arguments: dict[str, Any], growing: replies.Growing | None) -> Any:
        """A chat model's async client works on one loop only, which is left to be the user's own.

        Calls from any other loop, such as the one behind blocking calls, use its blocking client.
        """
        loop = asyncio.get_running_loop()
        if self._users_loop is None and loop is not background_loop():
            self._users_loop = loop
        if loop is not self._users_loop:
            show = (lambda text: loop.call_soon_threadsafe(growing.show, text)) if growing else None
            with suppress(NotImplementedError):  # it is async only
                invoke = partial(_invoke, chat, arguments, show)
                return await loop.run_in_executor(_THREADS, copy_context().run, invoke)
        if not growing:
            return await chat.ainvoke(**arguments)
        message = None
        async with aclosing(chat.astream(**arguments)) as chunks:
            async for chunk in chunks:
                message = chunk if message is None else message + chunk
                growing.show(_text(message))
        return message

    def _failure(self, error: Exception) -> Refusal:
        status = getattr(error, "status_code", None)
        cause = cause_of(status if isinstance(status, int) else 200, f"{error} {getattr(error, 'body', '')}")
        if not isinstance(status, int):
            cause = next((known for kind, known in _CAUSES.items() if isinstance(error, kind)), cause)
        if _never_connected(error):
            cause = Cause.UNREACHABLE
        keys = [each.get_secret_value() for each in vars(self._inner).values() if isinstance(each, SecretStr)]
        said = "" if cause is Cause.KEY else f": {quotable(str(error), keys)}"
        advice = "" if cause is Cause.BROKEN else cause.value
        message = f"{self.name} raised {type(error).__name__}{said}. {advice}".strip()
        return Refusal(message, cause.fatal or cause is Cause.UNREACHABLE, cause)


def _invoke(chat: Any, arguments: dict[str, Any], show: Callable[..., object] | None) -> Any:
    if not show:
        return chat.invoke(**arguments)
    message = None
    for message in accumulate(chat.stream(**arguments)):
        show(_text(message))
    return message


def _never_connected(error: BaseException | None) -> bool:
    """Providers raise one class for this and for a dropped connection, so the error's origin decides."""
    if error is None:
        return False
    refused = isinstance(error, ConnectionRefusedError) or type(error).__name__ == "ConnectError"
    return refused or _never_connected(error.__cause__ or error.__context__)


def _text(message: Any) -> str:
    return message if isinstance(message, str) else str(getattr(message, "text", ""))
