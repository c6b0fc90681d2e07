"""What a bulk run is asked to do."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tactful.config import Settings
from tactful.models import Model


class Item(NamedTuple):
    number: int
    """From 0 to the job's count, less one."""
    id: str
    attempt: int = 0
    """How often it failed before. Mix it into the seeds, or it may fail in the same way again."""


@dataclass(frozen=True)
class Worker:
    """A started job: live models, and the work on one item."""

    do: Callable[[Item], Awaitable[BaseModel | dict[str, Any]]]
    """Gives the item's record. The runner sets its `id`."""
    models: Mapping[Any, Model]
    """By role. It is read again after each item, so it may grow."""


@dataclass(frozen=True, kw_only=True)
class Job(ABC):
    """Numbered, independent items. A job holds settings and data, never a client: Ray pickles it."""

    kind: ClassVar[str]
    """The command that writes such a folder."""
    results: ClassVar[str] = "dialogues.jsonl"
    noun: ClassVar[str] = "dialogues"

    settings: Settings
    count: int

    @abstractmethod
    def id(self, number: int) -> str:
        """Unique, and the same whatever the count."""

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All that affects the output, by the names that users know. A folder refuses a change of it."""

    @abstractmethod
    async def start(self) -> Worker:
        """Open the models, so that a bad one stops the run before it begins."""


def digest(values: Iterable[Any]) -> str:
    """A short hash of a job's input, for its identity."""
    hashed = hashlib.sha256()
    for value in values:
        hashed.update(json.dumps(to_jsonable_python(value), sort_keys=True).encode() + b"\n")
    return hashed.hexdigest()[:16]
