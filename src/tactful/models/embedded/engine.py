"""Continuous batching: on one thread, each step advances every row that is in progress."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import torch

from tactful.errors import ServiceError
from tactful.models import compute
from tactful.models.embedded.adapters import Adapter
from tactful.models.embedded.attention import Batch, Pool
from tactful.models.embedded.cache import PrefixCache
from tactful.models.embedded.rows import Row

STEP_TOKENS = 256
"""A long prompt is computed in pieces of this size, which bounds memory and the wait of other rows."""


@dataclass
class Work:
    """What the engine has computed so far."""

    steps: int = 0
    tokens: int = 0
    seconds: float = 0.0


class Engine:
    def __init__(self, network: Any, pool: Pool) -> None:
        self._network, self._pool = network, pool
        self._cache = PrefixCache(pool.slots)
        self._waiting: deque[Row] = deque()
        self._active: list[Row] = []
        self._thread = compute.shared(str(pool.layers.device))
        self._running = False
        self.work = Work()

    def submit(self, rows: list[Row]) -> None:
        """Each row's `result` is set when it is done. Cancelling that future drops the row."""
        self._waiting.extend(rows)
        self._thread.submit(self._wake)

    def _wake(self) -> None:
        if not self._running:
            self._advance()

    def _advance(self) -> None:
        """One step, and then to the back of the queue, so that the device's other models get their turn."""
        self._running = self._admit()
        if self._running:
            try:
                self._step()
            except Exception as error:  # half-written slots cannot be trusted, so the cache starts anew
                failure = ServiceError(f"The embedded model failed: {type(error).__name__}: {error}", True)
                failure.__cause__ = error
                for row in self._active:
                    with suppress(InvalidStateError):
                        row.result.set_exception(failure)
                self._active, self._cache = [], PrefixCache(self._pool.slots)
            self._thread.submit(self._advance)

    def _admit(self) -> bool:
        """Drop ended rows, then start waiting ones, in order, while the pool can see them to their end."""
        for row in [row for row in self._active if row.result.done()]:
            self._active.remove(row)
            self._cache.release(row.path)
        promised = sum(row.longest - len(row.path) for row in self._active)
        while self._waiting:
            row = self._waiting[0]
            if not row.result.cancelled():
                self._reuse(row)
                promised += row.longest - len(row.path)
                if promised > self._cache.available:
                    self._cache.release(row.path)
                    row.cached = 0
                    break
                self._active.append(row)
            self._waiting.popleft()
        return bool(self._active)

    def _reuse(self, row: Row) -> None:
        while len(row.path) < row.first_read and self._cache.follow(row.path, row.key(len(row.path))):
            row.cached += 1

    @torch.inference_mode()
    def _step(self) -> None:
        started = perf_counter()
        rows = self._active
        tokens: list[int] = []
        positions, written, kept, lengths, reads = [], [], [], [], []
        for row in rows:
            self._reuse(row)
            start = len(row.path)
            end = min(len(row.tokens), start + max(STEP_TOKENS - len(tokens), 1))
            for position in range(start, end):
                self._cache.extend(row.path, row.key(position))
                if position >= row.first_read:
                    kept.append(len(tokens))
                tokens.append(row.tokens[position])
                positions.append(position)
                written.append(row.path[-1].slot)
            lengths.append(end - start)
            reads.append(max(end - max(start, row.first_read), 0))
        contexts = [self._pool.places([node.slot for node in row.path]) for row in rows]
        owners = [row.adapter for row, length in zip(rows, lengths, strict=True) for _ in range(length)]
        with self._adapted(owners):
            logits = self._network(
                input_ids=self._tensor(tokens)[None],
                position_ids=self._tensor(positions)[None],
                logits_to_keep=self._tensor(kept or [0]),
                use_cache=False,
                batch=Batch(self._pool, self._pool.places(written), contexts, lengths),
            ).logits[0, : len(kept)]
        self.work.steps += 1
        self.work.tokens += len(tokens)
        for row, own in zip(rows, logits.float().cpu().split(reads), strict=True):
            if len(own) and (result := row.read(own)) is not None:
                with suppress(InvalidStateError):  # cancelled meanwhile
                    row.result.set_result(result)
        self.work.seconds += perf_counter() - started

    @contextmanager
    def _adapted(self, owners: list[Adapter | None]) -> Iterator[None]:
        adapters = set(filter(None, owners))
        for adapter in adapters:
            adapter.tokens = self._tensor([at for at, owner in enumerate(owners) if owner is adapter])
        try:
            yield
        finally:
            for adapter in adapters:
                adapter.tokens = None

    def _tensor(self, values: list[int]) -> Any:
        return torch.tensor(values, device=self._pool.layers.device)
