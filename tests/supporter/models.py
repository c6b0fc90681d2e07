"""Scripted models whose timing the test decides."""

import asyncio
import re
import threading
import time
from dataclasses import replace

from tactful import ServiceError
from tests.scripted import ScriptedModel, babble, whole


def echo(prompt, sampling):
    """Two sentences, the first of which holds the newest `tagN` in the prompt."""
    tags = re.findall(r"tag\d+", whole(prompt)) or ["nothing"]
    first, second = (babble(prompt, replace(sampling, seed=sampling.seed + n, pattern=None)) for n in (0, 1))
    return f"{first[:-1]} {tags[-1]}. {second}"


class Gated(ScriptedModel):
    """While `open` is clear it stalls after a reply's first sentence; with `broken`, it fails there."""

    def __init__(self):
        super().__init__(echo)
        self.open = threading.Event()
        self.open.set()
        self.broken = False
        self.writing = 0

    async def complete(self, prompt, sampling, on_text=None):
        [completion] = await super().complete(prompt, sampling)
        self.writing += 1
        try:
            if on_text:
                on_text(completion.text[: completion.text.index(". ") + 3])
            while not self.open.is_set():
                await asyncio.sleep(0.005)
            if self.broken:
                raise ServiceError("The model server is down.")
            return [completion]
        finally:
            self.writing -= 1


def until(condition, seconds=60):
    """The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
