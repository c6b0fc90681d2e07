"""The job behind `generate`: one self-chat dialogue an item."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.corpora.topics import check_topics
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.models import Model
from tactful.runs.engine import Engine, LocalEngine
from tactful.runs.job import Item, Job, Worker, digest
from tactful.seeds import derive


class Watcher(Protocol):
    """Is told of a dialogue as it is written."""

    def heading(self, name: str, topic: str) -> None: ...

    def turn(self, turn: Turn) -> None: ...

    def end(self, reason: str | None) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Generation(Job):
    """A dialogue's id, topic and seed depend on the run's seed and its number alone."""

    kind = "generate"

    topics: Sequence[str]
    model: Model | None = None
    """A live model in place of the settings' own. It and `watcher` are for the local engine only."""
    watcher: Watcher | None = None

    def id(self, number: int) -> str:
        return f"s{self.settings.seed}-{number:06}"

    def seed(self, number: int) -> int:
        return derive(self.settings.seed, "dialogue", number)

    def topic(self, number: int) -> str:
        """Each topic is used once, in shuffled order, before any is used again."""
        lap, place = divmod(number, len(self.topics))
        return self.topics[_shuffled(len(self.topics), derive(self.settings.seed, "topics", lap))[place]]

    def identity(self) -> dict[str, Any]:
        return Assembly(self.settings, self.model).identity() | {"topics": digest(self.topics)}

    async def start(self) -> Worker:
        assembly = Assembly(self.settings, self.model)
        await assembly.start()

        async def do(item: Item) -> Dialogue:
            topic, seed = self.topic(item.number), self.seed(item.number)
            if not self.watcher:
                return await assembly.dialogue(item.id, topic, seed, attempt=item.attempt)
            self.watcher.heading(item.id, topic)
            dialogue = await assembly.dialogue(item.id, topic, seed, self.watcher.turn, attempt=item.attempt)
            self.watcher.end(dialogue.end_reason)
            return dialogue

        return Worker(do, assembly.opened)


def generation(
    settings: Settings, topics: Sequence[str] | None, count: int | None, model: Model | None = None
) -> Generation:
    """Without a count, one dialogue a topic. Without topics, the framework's own, and one dialogue."""
    if count is None:
        count = len(topics) if topics else 1
    if not topics:
        framework = Assembly(settings, model).framework
        if not framework.topics:
            raise InputError(f"The framework {framework.name} has no topics of its own. Give --topics.")
        topics = check_topics(framework.topics)
    return Generation(settings=settings, count=count, topics=topics, model=model)


def engine_for(job: Job, name: str, base_urls: Sequence[str] = (), workers: int | None = None) -> Engine:
    if name == "ray":
        from tactful.runs.ray_engine import RayEngine

        return RayEngine(job, base_urls, workers)
    if name != "local":
        raise InputError(f"Unknown engine {name!r}. Choose local or ray.")
    if workers or len(base_urls) > 1:
        raise InputError(f"{'--workers' if workers else 'More than one --base-url'} needs --engine ray.")
    return LocalEngine(job)


@lru_cache(maxsize=4)
def _shuffled(length: int, seed: int) -> list[int]:
    # Of Python's generator, only `random` is promised to stay the same from one version to the next.
    draw = random.Random(seed).random
    return sorted(range(length), key=lambda _: draw())
