"""The `Model` protocol on top of the engine."""

import asyncio
import re
import threading
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import lru_cache
from typing import Any, Self
from weakref import WeakValueDictionary

import torch
import transformers

from tactful.errors import OutputError, ServiceError
from tactful.models import budget
from tactful.models.base import Capabilities, Completion, Prompt, Sampling, Usage
from tactful.models.embedded import weights
from tactful.models.embedded.adapters import Adapter, adapter_config
from tactful.models.embedded.attention import Pool
from tactful.models.embedded.constraints import Constraints
from tactful.models.embedded.engine import Engine
from tactful.models.embedded.rows import Drawing, Row, Scoring
from tactful.models.embedded.tokens import Tokens
from tactful.models.settings import ModelSettings


class Base:
    """One set of weights with its engine, shared by the model itself and all its adapters."""

    def __init__(self, name: str, device: Any, precision: str, cache_mb: int) -> None:
        self.network, tokenizer = weights.load(name, device, precision)
        config = self.network.config.get_text_config()
        stored = self.network.get_input_embeddings().weight.dtype
        if precision != "float32" and stored == torch.float32:  # packed layers compute in float32
            stored = torch.bfloat16
        pool = Pool(config, cache_mb, stored, device)
        self.context: int = min(config.max_position_embeddings, pool.slots)
        self.engine = Engine(self.network, pool)
        self.codec = Tokens(tokenizer, self.network.generation_config.eos_token_id)
        self.constraints = Constraints(tokenizer)


_bases: WeakValueDictionary[tuple[str, Any, str, int], Base] = WeakValueDictionary()
_loading = threading.Lock()


class EmbeddedModel:
    def __init__(self, name: str, base: Base, adapter: Adapter | None, device: str, precision: str) -> None:
        self.name, self.device, self.precision = name, device, precision
        self._base, self._adapter = base, adapter
        self.engine, self._codec = base.engine, base.codec
        self.capabilities = Capabilities(
            prefill=True,
            patterns=True,
            choices=True,
            probabilities=True,
            scoring=True,
            context_tokens=base.context,
        )
        self.usage = Usage()
        self._count = lru_cache(maxsize=4096)(base.codec.count)

    @classmethod
    def load(cls, settings: ModelSettings) -> Self:
        """A whole model, or a LoRA adapter on its base. Weights that are in use already are shared."""
        transformers.logging.disable_progress_bar()
        device = weights.pick_device(settings.device)
        precision = weights.pick_precision(settings.precision, device)
        with _loading, weights.loading(settings.name):
            lora = adapter_config(settings.name)
            key = (
                lora.base_model_name_or_path if lora else settings.name,
                device,
                precision,
                settings.cache_mb,
            )
            base = _bases[key] = _bases.get(key) or Base(*key)
            adapter = Adapter(settings.name, lora, base.network) if lora else None
        return cls(settings.name, base, adapter, str(device), precision)

    def count_tokens(self, text: str) -> int:
        return self._count(text)

    async def complete(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], None] | None = None
    ) -> list[Completion]:
        loop, context = asyncio.get_running_loop(), copy_context()

        def report(text: str) -> None:
            if on_text and not loop.is_closed():  # a caller that has left must not fail the whole batch
                loop.call_soon_threadsafe(on_text, text, context=context)

        rows = await asyncio.to_thread(self._drawings, prompt, sampling, report if on_text else None)
        completions = await self._run(rows)
        self.usage.completion_tokens += sum(row.drawn for row in rows)
        return completions

    def _drawings(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], object] | None
    ) -> list[Drawing]:
        tokens = self._codec.encode(self._codec.render(prompt))
        pattern = sampling.pattern
        if sampling.choices:
            pattern = "|".join(re.escape(choice).replace("\\ ", " ") for choice in sampling.choices)
        try:
            constraint = self._base.constraints.get(pattern) if pattern else None
        except ValueError as error:
            raise OutputError(f"{self.name} cannot write text that matches {pattern!r}: {error}") from error
        seeds = range(sampling.seed, sampling.seed + sampling.n)
        return [Drawing(tokens, sampling, seed, self._codec, constraint, on_text) for seed in seeds]

    async def weigh(self, prompt: Prompt, options: Sequence[str]) -> list[float | None]:
        pairs = await asyncio.to_thread(self._split, prompt, options)
        whole = [context + target for context, target in pairs]
        telling = []  # an option's tokens after the one that tells it from the others add only length bias
        for index, (context, target) in enumerate(pairs):
            others = whole[:index] + whole[index + 1 :]
            shared = max((_common(whole[index], other) for other in others), default=0)
            telling.append((context, target[: max(shared - len(context), 0) + 1]))
        return [sum(scores) for scores in await self._score(telling)]

    async def score(self, prompt: Prompt | str, continuations: Sequence[str]) -> list[list[float]]:
        return await self._score(await asyncio.to_thread(self._split, prompt, continuations))

    def _split(self, prompt: Prompt | str, continuations: Sequence[str]) -> list[tuple[list[int], list[int]]]:
        """Each continuation's context and own tokens. They are encoded together, as in training."""
        bare = isinstance(prompt, str)
        text = prompt if isinstance(prompt, str) else self._codec.render(prompt)
        alone = self._codec.encode(text, bare)
        pairs = []
        for continuation in continuations:
            tokens = self._codec.encode(
                text + (continuation if bare else self._codec.defused(continuation)), bare
            )
            cut = max(_common(alone, tokens), 1)
            pairs.append((tokens[:cut], tokens[cut:]))
        return pairs

    async def _score(self, pairs: list[tuple[list[int], list[int]]]) -> list[list[float]]:
        groups: dict[tuple[int, ...], list[int]] = {}  # one row for all that differ only at the end
        for index, (context, target) in enumerate(pairs):
            if target:
                groups.setdefault((len(context), *context, *target[:-1]), []).append(index)
        rows = [
            Scoring(pairs[group[0]][0], [pairs[index][1] for index in group]) for group in groups.values()
        ]
        scores: dict[int, list[float]] = {}
        for group, results in zip(groups.values(), await self._run(rows), strict=True):
            scores.update(zip(group, results, strict=True))
        return [scores.get(index, []) for index in range(len(pairs))]

    async def _run(self, rows: Sequence[Row]) -> list[Any]:
        budget.spend()
        longest = max((row.longest for row in rows), default=0)
        if longest > self._base.context:
            raise ServiceError(
                f"A request needs {longest:,} tokens, but {self.name} holds {self._base.context:,} "
                "(its context, or what cache_mb allows)."
            )
        given = sum(len(row.tokens) for row in rows)
        for row in rows:
            row.adapter = self._adapter
        self.engine.submit(list(rows))
        results = await asyncio.gather(*(asyncio.wrap_future(row.result) for row in rows))
        self.usage.requests += 1
        self.usage.prompt_tokens += given
        self.usage.cached_tokens += sum(row.cached for row in rows)
        return results


def _common(first: list[int], second: list[int]) -> int:
    """The length of the common prefix."""
    differing = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
