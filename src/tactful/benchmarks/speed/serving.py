"""Speed against a stand-in server, which shows what tactful itself costs."""

import heapq
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, cast

from tactful.benchmarks.speed import standin
from tactful.benchmarks.speed.process import Figures, apart
from tactful.config import Settings, load_settings
from tactful.errors import ServiceError
from tactful.models import Model, open_model
from tactful.runs import Item, run
from tactful.runs.engine import LocalEngine, Result
from tactful.runs.generation import generation

LATENCY = 0.2


def throughput(count: int, concurrency: int, max_turns: int | None, latency: float = LATENCY) -> Figures:
    """A whole run's time, against that of a client that takes no time at all."""
    with standin.serving(latency) as url:
        settings = load_settings(
            model=standin.NAME, base_url=url, concurrency=concurrency, max_turns=max_turns
        )
        return apart(_run, settings, count, latency)


def scale(count: int, concurrency: int, max_turns: int, latency: float = LATENCY) -> Figures:
    """A run of `count` dialogues against one of a tenth as many."""
    small, large = (
        throughput(each, concurrency, max_turns, latency) for each in (max(count // 10, 1), count)
    )
    more = large["dialogues"] / small["dialogues"]
    return {
        "small": small,
        "large": large,
        "time_per_dialogue_ratio": large["seconds"] / small["seconds"] / more,
        "cpu_per_dialogue_ratio": large["cpu_seconds"] / small["cpu_seconds"] / more,
        "memory_growth": large["peak_memory_mb"] / small["peak_memory_mb"] - 1,
    }


@dataclass
class _Chain:
    """The most requests of one dialogue of which each had to wait for the one before."""

    length: int = 0


_chain: ContextVar[_Chain] = ContextVar("chain")


class _Traced:
    """A model that lengthens the current dialogue's chain."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.complete, self.weigh = self._trace(model.complete), self._trace(model.weigh)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    @staticmethod
    def _trace(call: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
        async def traced(*arguments: Any) -> Any:
            chain = _chain.get()
            before = chain.length
            answer = await call(*arguments)
            chain.length = max(chain.length, before + 1)
            return answer

        return traced


class _IdealClock(LocalEngine):
    """Also plays the run out as it would go if only the server took time."""

    def __init__(self, job: Any) -> None:
        super().__init__(job)
        self.places = [0] * job.settings.concurrency
        """When each place for a dialogue falls free, in latencies."""

    async def start(self) -> None:
        await super().start()
        self.cpu_at_start, self.requests_at_start = time.process_time(), self.usage()["requests"]

    async def do(self, item: Item, max_requests: int | None) -> Result:
        _chain.set(chain := _Chain())
        result = await super().do(item, max_requests)
        heapq.heapreplace(self.places, self.places[0] + chain.length)
        return result


async def _run(settings: Settings, count: int, latency: float) -> Figures:
    job = generation(settings, None, count, cast(Model, _Traced(await open_model(settings.model))))
    engine = _IdealClock(job)
    with tempfile.TemporaryDirectory() as folder:
        outcome = await run(job, folder, engine=engine)
    if not outcome.complete:
        raise ServiceError(
            f"{outcome.failed} dialogues failed on the stand-in server, so nothing was measured."
        )
    cpu, requests = (
        time.process_time() - engine.cpu_at_start,
        outcome.usage.requests - engine.requests_at_start,
    )
    ideal = max(engine.places) * latency
    return {
        "dialogues": count,
        "max_turns": settings.max_turns,
        "concurrency": settings.concurrency,
        "latency_ms": latency * 1000,
        "requests": requests,
        "seconds": outcome.seconds,
        "ideal_seconds": ideal,
        "share_of_ideal": ideal / outcome.seconds,
        "requests_per_second": requests / outcome.seconds,
        "cpu_seconds": cpu,
        "cpu_ms_per_request": 1000 * cpu / requests,
    }
