"""Where a job's items are done. The local engine does them in this process."""

import gc
import json
import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from pydantic_core import to_jsonable_python

from tactful.errors import InputError, ServiceError, TactfulError
from tactful.models import Model
from tactful.models.budget import BudgetSpent, allow
from tactful.runs.job import Item, Job

YOUNG_OBJECTS = 20_000
"""At Python's own 700, the garbage collector walks the waiting graphs for a sixth of the CPU time."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    """An item's line of JSON, or its error, or neither when it must start again."""

    requests: int | None
    """None when unknown, because its worker died."""
    line: bytes | None = None
    error: str | None = None


class Engine(Protocol):
    async def start(self) -> None: ...

    async def do(self, item: Item, max_requests: int | None) -> Result:
        """Raises only what must stop the run."""
        ...

    def models(self) -> dict[str, Any]:
        """Each role's model name and capabilities."""
        ...

    def usage(self) -> Counter[str]:
        """Requests and tokens since `start` was called."""
        ...

    def close(self) -> None: ...


class LocalEngine:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._thresholds = gc.get_threshold()

    async def start(self) -> None:
        with allow(None) as probes:
            self._worker = await self._job.start()
        # A model may have served other work before. The requests that opened one belong to this run.
        self._before = total_usage(self._worker.models) - Counter(requests=probes.spent)
        gc.set_threshold(max(self._thresholds[0], YOUNG_OBJECTS))

    async def do(self, item: Item, max_requests: int | None) -> Result:
        with allow(max_requests) as budget:
            try:
                record = to_jsonable_python(await self._worker.do(item), inf_nan_mode="null")
                line = json.dumps({"id": None} | record | {"id": item.id}, ensure_ascii=False) + "\n"
                return Result(budget.spent, line=line.encode())
            except Exception as error:
                causes = _causes(error)
                for cause in causes:
                    if isinstance(cause, InputError) or (isinstance(cause, ServiceError) and cause.fatal):
                        raise cause from cause.__cause__
                if any(isinstance(cause, BudgetSpent) for cause in causes):
                    return Result(budget.spent)
                log.debug("%s failed.", item.id, exc_info=True)
                kind = "" if isinstance(causes[0], TactfulError) else f"{type(causes[0]).__name__}: "
                return Result(budget.spent, error=" ".join(f"{kind}{causes[0]}".split()))

    def models(self) -> dict[str, Any]:
        return {
            role: {"name": model.name, "capabilities": asdict(model.capabilities)}
            for role, model in self._worker.models.items()
        }

    def usage(self) -> Counter[str]:
        return total_usage(self._worker.models) - self._before

    def close(self) -> None:
        gc.set_threshold(*self._thresholds)


def total_usage(models: Mapping[Any, Model]) -> Counter[str]:
    """A model that plays several roles counts once."""
    total: Counter[str] = Counter()
    for usage in {id(model.usage): model.usage for model in models.values()}.values():
        total.update(asdict(usage))
    return total


def _causes(error: BaseException) -> list[BaseException]:
    """The errors inside a task group's, or the error itself."""
    if isinstance(error, BaseExceptionGroup):
        return [cause for inner in error.exceptions for cause in _causes(inner)]
    return [error]
