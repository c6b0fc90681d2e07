"""The `Model` protocol on top of a connection and its dialect."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, Self

from tactful.errors import InputError, ServiceError
from tactful.models import replies
from tactful.models.base import Completion, Prompt, Sampling
from tactful.models.faults import Cause
from tactful.models.server.connection import Connection
from tactful.models.server.dialect import Dialect, sendable
from tactful.models.server.probes import probe
from tactful.models.server.wire import Choice, Reply, Token
from tactful.models.settings import ModelSettings
from tactful.models.together import together

_MOST_SAMPLES = 8  # a request; some hosted models refuse more


class ServerModel:
    def __init__(self, connection: Connection, dialect: Dialect) -> None:
        self.connection, self.dialect = connection, dialect
        self.name, self.capabilities, self.usage = dialect.model, dialect.capabilities, connection.usage

    @classmethod
    async def connect(cls, settings: ModelSettings) -> Self:
        connection = await asyncio.to_thread(Connection, settings)  # it reads certificates from disk
        return cls(connection, await probe(connection, settings))

    def count_tokens(self, text: str) -> int:
        return replies.estimate_tokens(text)

    async def complete(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], None] | None = None
    ) -> list[Completion]:
        if prompt.prefill and not self.capabilities.prefill:
            raise InputError(f"{self.name} at {self.connection.url} cannot continue a begun answer.")
        if on_text and sampling.n == 1 and not (sampling.choices or self.dialect.thinks):
            return [await self._streamed(prompt, sampling, on_text)]
        if sampling.n > 1 and not sampling.temperature and "temperature" not in self.dialect.refused:
            return await self._drawn(prompt, replace(sampling, n=1)) * sampling.n
        if sampling.n == 1:
            return await self._drawn(prompt, sampling)
        step = _MOST_SAMPLES if self.dialect.native_n else 1
        parts = await together(
            self._drawn(prompt, replace(sampling, seed=sampling.seed + done, n=min(step, sampling.n - done)))
            for done in range(0, sampling.n, step)
        )
        return [each for part in parts for each in part]

    async def _drawn(self, prompt: Prompt, sampling: Sampling) -> list[Completion]:
        reply = await self._ask(self.dialect.request(prompt, sampling))
        drawn = [self._completion(each, prompt, sampling) for each in (reply.choices or [])[: sampling.n]]
        if missing := sampling.n - len(drawn):
            drawn += await self._drawn(prompt, replace(sampling, seed=sampling.seed + len(drawn), n=missing))
        return drawn

    async def _streamed(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], None]
    ) -> Completion:
        soon = asyncio.get_running_loop().call_soon_threadsafe
        growing = replies.Growing(lambda text: soon(on_text, text), sendable(prompt.prefill), sampling.stop)
        body = self.dialect.request(prompt, sampling, stream=True, stream_options={"include_usage": True})
        reply = await self._ask(body, growing.show)
        await asyncio.sleep(0)  # so that no report comes after the result
        return growing.check(self._completion(reply.first, prompt, sampling), self.name)

    def _completion(self, choice: Choice, prompt: Prompt, sampling: Sampling) -> Completion:
        if (chosen := self.dialect.unwrapped(choice.raw, sampling)) is not None:
            return Completion(chosen)
        drawn = replies.completion(choice.raw, choice.finished, sendable(prompt.prefill), sampling.stop)
        return Completion(drawn.text) if drawn.text in sampling.choices else drawn

    async def weigh(self, prompt: Prompt, options: Sequence[str]) -> list[float | None]:
        if not (count := self.dialect.top_logprobs):
            raise InputError(f"{self.name} at {self.connection.url} shows no token probabilities.")
        # Some servers show probabilities after the temperature is applied, and 1 leaves them as they are.
        body = self.dialect.request(prompt, Sampling(1, temperature=1), logprobs=True, top_logprobs=count)
        found = weights((await self._ask(body)).first.top_tokens, options)
        unknown = [option for option, weight in zip(options, found, strict=True) if weight is None]
        if unknown and self.capabilities.scoring:
            firsts = (next(iter(scores), None) for scores in await self.score(prompt, unknown))
            return [next(firsts) if weight is None else weight for weight in found]
        return found

    async def score(self, prompt: Prompt | str, continuations: Sequence[str]) -> list[list[float]]:
        if not self.capabilities.scoring:
            raise InputError(
                f"{self.name} at {self.connection.url} cannot score a given text. "
                "Use vLLM, or the embedded model (leave out --base-url)."
            )
        alone, *joined = await together(self._prompt_scores(prompt, each) for each in ["", *continuations])
        return [[score for _, score in tokens[_shared(alone, tokens) :]] for tokens in joined]

    async def _prompt_scores(self, prompt: Prompt | str, continuation: str) -> list[tuple[str, float]]:
        if isinstance(prompt, Prompt):
            begun = replace(prompt, prefill=prompt.prefill + continuation)
            reply = await self._ask(self.dialect.request(begun, Sampling(1), prompt_logprobs=0))
        elif text := sendable(prompt + continuation):
            body = {"model": self.name, "prompt": text, "max_tokens": 1, "prompt_logprobs": 0}
            reply = await self.connection.ask(body, "/completions")
        else:
            return []
        return reply.prompt_scores

    async def _ask(self, body: dict[str, Any], on_raw: Callable[[str], object] | None = None) -> Reply:
        """Ollama cuts a prompt that is too long and answers as if it were whole, so that is checked here."""
        context = self.capabilities.context_tokens or math.inf
        words = sum(
            len(message["content"].split()) for message in body["messages"]
        )  # each is a token or more
        if words < context:
            reply = await (self.connection.stream(body, on_raw) if on_raw else self.connection.ask(body))
            read = reply.usage and reply.usage.prompt_tokens
            if not (self.dialect.server == "Ollama" and read and not words <= read < context):
                return reply
        raise ServiceError(
            f"A prompt of {words:,} words does not fit the {context:,} tokens that {self.name} holds at "
            f"{self.connection.url}. {Cause.TOO_LONG.value}"
        )


def weights(tokens: Sequence[Token], options: Sequence[str]) -> list[float | None]:
    """Each option's share of the likeliest next tokens. A token that fits several counts for none."""
    bare = [option.strip() for option in options]
    shares: list[list[float]] = [[] for _ in options]
    for token in tokens:
        if (text := token.token.strip()) and token.logprob is not None and token.logprob > -700:
            fits = [index for index, option in enumerate(bare) if _begins(text, option)]
            if text in bare or len(fits) == 1:
                shares[bare.index(text) if text in bare else fits[0]].append(math.exp(token.logprob))
    return [math.log(min(sum(share), 1)) if share else None for share in shares]


def _begins(token: str, option: str) -> bool:
    if len(token) > 1 and len(option) > 1:  # "yes" is "Yes", but the article "a" is not option "A"
        token, option = token.casefold(), option.casefold()
    return option.startswith(token) or token.rstrip('.,:;)"') == option


def _shared(first: list[tuple[str, float]], second: list[tuple[str, float]]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0][0] == pair[1][0], zip(first, second, strict=False)))
