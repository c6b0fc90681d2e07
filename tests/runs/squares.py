"""A job with no dialogue in it. Run as a script, it is a process for the tests to kill."""

import asyncio
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass

from tactful.config import Settings
from tactful.models import Message, Prompt, Sampling, budget
from tactful.runs import Job, Worker, run
from tactful.sync import wait
from tests.scripted import ScriptedModel


@dataclass(frozen=True, kw_only=True)
class Squares(Job):
    kind = "square"
    results = "squares.jsonl"
    noun = "squares"

    settings: Settings = Settings()  # noqa: RUF009
    before: Callable = lambda item: asyncio.sleep(0)
    cost: Callable = lambda item: 1
    served: str = "scripted"
    broken: Exception | None = None

    def id(self, number):
        return f"n{number:04}"

    def identity(self):
        return {"seed": self.settings.seed, "writing": self.settings.writing}

    async def start(self):
        if self.broken:
            raise self.broken
        model = ScriptedModel(name=self.served)

        async def do(item):
            await self.before(item)
            for _ in range(self.cost(item)):
                budget.spend()
                await model.complete(Prompt((Message("user", "hi"),)), Sampling(5))
            return {"square": item.number**2, "text": "é\u2028🙂", "url": self.settings.model.base_url}

        return Worker(do, {"seeker": model, "supporter": model})


def lines(folder, name="squares.jsonl"):
    return [json.loads(line) for line in (folder / name).read_bytes().splitlines()]


def assert_each_once(folder, count):
    found = sorted((line["id"], line["square"]) for line in lines(folder))
    assert found == [(f"n{number:04}", number**2) for number in range(count)]


if __name__ == "__main__":
    wait(run(Squares(count=40, before=lambda item: asyncio.sleep(600 * (item.number >= 5))), sys.argv[1]))
