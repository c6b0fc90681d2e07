"""Does a job's items in Ray actors. Results come back to the driver, which alone writes the folder."""

import asyncio
import contextlib
import logging
import os
import queue
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from logging.handlers import QueueHandler
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from tactful.documents import validated
from tactful.errors import InputError, ServiceError, TactfulError
from tactful.extras import needs
from tactful.models import ModelSettings
from tactful.runs import cluster
from tactful.runs.engine import LocalEngine, Result
from tactful.runs.folder import changes
from tactful.runs.job import Item, Job

with needs("ray", "--engine ray"):
    import ray

DEATHS = 3
"""An item that was on so many workers as they died is probably what killed them."""

log = logging.getLogger(__name__)


class _Reply(NamedTuple):
    value: Result | TactfulError | None
    models: dict[str, Any]
    usage: Counter[str]
    notices: list[tuple[int, str]]


class _Actor:
    """A local engine in another process. Errors are returned, since Ray would bury them in a traceback."""

    def __init__(self, job: Job, folder: Path) -> None:
        with contextlib.suppress(OSError):
            os.chdir(folder)  # relative paths in the settings then work wherever the disk is shared
        self._job, self._engine = job, LocalEngine(job)
        self._notices: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
        logging.getLogger("tactful").addHandler(QueueHandler(self._notices))
        logging.getLogger("tactful").setLevel(logging.INFO)

    async def start(self, identity: dict[str, Any]) -> _Reply:
        try:
            if differences := "; ".join(changes(identity, to_jsonable_python(self._job.identity()))):
                raise InputError(
                    f"On a Ray worker, {differences}. Give each node the same version and files."
                )
            await self._engine.start()
        except TactfulError as error:
            return _Reply(error, {}, Counter(), [])
        return self._reply(None)

    async def do(self, item: Item, max_requests: int | None) -> _Reply:
        try:
            return self._reply(await self._engine.do(item, max_requests))
        except TactfulError as error:
            return self._reply(error)

    def _reply(self, value: Result | TactfulError | None) -> _Reply:
        records = [self._notices.get() for _ in range(self._notices.qsize())]
        notices = [(record.levelno, record.getMessage()) for record in records]
        return _Reply(value, self._engine.models(), self._engine.usage(), notices)


@dataclass(eq=False)
class _Worker:
    job: Job
    actor: Any
    ready: "asyncio.Task[Any]" = field(init=False)
    load: int = 0
    usage: Counter[str] = field(default_factory=Counter)


class RayEngine:
    """Each of `base_urls` gets workers of its own; with none, the job's settings stand as they are."""

    def __init__(self, job: Job, base_urls: Sequence[str] = (), workers: int | None = None) -> None:
        self._job, self._wanted = job, workers
        self._jobs = [_served_at(job, url) for url in base_urls] or [job]
        self._live: list[_Worker] = []
        self._dead: list[_Worker] = []
        self._deaths: Counter[str] = Counter()
        self._models: dict[str, Any] = {}
        self._said: set[str] = set()
        self._leave: Callable[[], None] = lambda: None

    async def start(self) -> None:
        self._leave = await asyncio.to_thread(cluster.connect)
        settings = self._job.settings
        served = all(settings.model_for(role).base_url for role in ("seeker", "supporter", "planner"))
        count, reserved = cluster.placement(
            [node["Resources"] for node in ray.nodes() if node["Alive"]],
            len(self._jobs) if served else 0,
            settings.concurrency,
            self._wanted,
        )
        self._actors = ray.remote(_Actor).options(
            max_concurrency=settings.concurrency, scheduling_strategy="SPREAD", **reserved
        )
        self._identity = to_jsonable_python(self._job.identity())
        log.info("Starting %d Ray worker%s.", count, "s" * (count > 1))
        self._live = [self._spawn(self._jobs[number % len(self._jobs)]) for number in range(count)]
        try:
            await asyncio.gather(*(worker.ready for worker in self._live))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ServiceError(f"A Ray worker did not start: {cause}", fatal=True) from error

    async def do(self, item: Item, max_requests: int | None) -> Result:
        worker = min(self._live, key=lambda each: each.load)
        worker.load += 1
        try:
            await asyncio.shield(worker.ready)
            result = await self._receive(worker, worker.actor.do.remote(item, max_requests))
            assert result
            return result
        except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError):
            self._replace(worker)
            self._deaths[item.id] += 1
            if self._deaths[item.id] < DEATHS:
                return Result(None)
            return Result(None, error=f"Its Ray worker died {DEATHS} times; it may lack memory.")
        finally:
            worker.load -= 1

    def models(self) -> dict[str, Any]:
        return self._models

    def usage(self) -> Counter[str]:
        return sum((worker.usage for worker in self._live + self._dead), Counter())

    def close(self) -> None:
        for worker in self._live:
            worker.ready.cancel()
            ray.kill(worker.actor)
        self._leave()

    def _spawn(self, job: Job) -> _Worker:
        worker = _Worker(job, self._actors.remote(job, Path.cwd()))
        worker.ready = asyncio.create_task(self._receive(worker, worker.actor.start.remote(self._identity)))
        return worker

    def _replace(self, worker: _Worker) -> None:
        if worker in self._live:
            log.warning("A Ray worker died. Its %s start again on a new one.", self._job.noun)
            ray.kill(worker.actor)  # it may only be cut off
            self._dead.append(worker)
            self._live[self._live.index(worker)] = self._spawn(worker.job)

    async def _receive(self, worker: _Worker, call: Any) -> Result | None:
        reply: _Reply = await call
        worker.usage |= reply.usage  # running totals, which may arrive out of order
        for role, model in reply.models.items():
            if (first := self._models.setdefault(role, model)["name"]) != model["name"]:
                raise InputError(
                    f"One server has {first} and another {model['name']}. A run takes one model."
                )
        for level, notice in reply.notices:
            if notice not in self._said:
                self._said.add(notice)
                log.log(level, "%s", notice)
        if isinstance(reply.value, TactfulError):
            raise reply.value
        return reply.value


def _served_at(job: Job, url: str) -> Job:
    model = validated(
        ModelSettings, job.settings.model.model_dump(exclude_unset=True) | {"base_url": url}, "Settings"
    )
    return replace(job, settings=job.settings.model_copy(update={"model": model}))
