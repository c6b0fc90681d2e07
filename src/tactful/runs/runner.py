"""Does the items that a folder lacks, several at once, and stores each as it finishes."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from tactful.corpora.runs import FAILURES
from tactful.dialogue import Record
from tactful.errors import InputError, ServiceError
from tactful.models import Usage
from tactful.runs.allowance import Allowances
from tactful.runs.engine import Engine, LocalEngine, Result
from tactful.runs.folder import RunFolder, claim
from tactful.runs.job import Item, Job
from tactful.runs.progress import progress_bar

MAX_COUNT = 10_000_000
SAVE_EVERY_SECONDS = 10
FAILURES_IN_A_ROW = 20
"""So many, or the concurrency if that is more, show a fault that would spoil the rest of the run too."""

log = logging.getLogger(__name__)


class Outcome(Record):
    """How one call of `run` ended."""

    out: Path
    noun: str
    count: int
    done: int
    """Those in the folder, of the `count` asked for."""
    new: int
    failed: int
    seconds: float
    """Without the time to open the models."""
    usage: Usage

    @property
    def complete(self) -> bool:
        return self.done == self.count

    def summary(self) -> str:
        """What is saved where, what it cost, and what to do next."""
        usage, before = self.usage, self.done - self.new
        lines = [f"Saved {self.done:,} of {self.count:,} {self.noun} in {self.out}"]
        lines[0] += f" ({before:,} from before)." if before else "."
        if usage.requests:
            lines.append(
                f"{usage.requests:,} requests in {self.seconds:,.0f} s: {usage.prompt_tokens:,} prompt "
                f"tokens ({usage.cached_tokens:,} cached) and {usage.completion_tokens:,} completion tokens."
            )
        if self.failed:
            lines.append(f"{self.failed:,} failed; {self.out / FAILURES} says why.")
        if self.done + self.failed < self.count:
            lines.append("Stopped by --max-requests." + ("" if self.new else " Raise it to finish any."))
        if not self.complete:
            lines.append("Run the same command to resume.")
        return "\n".join(lines)


async def run(
    job: Job,
    out: str | Path,
    *,
    engine: Engine | None = None,
    max_requests: int | None = None,
    progress: bool = True,
) -> Outcome:
    """Start or resume `job` in the folder `out`.

    An item's failure is recorded, and tried again by the next call. An `InputError` or a fatal
    `ServiceError` stops the run and is raised.
    """
    if not (isinstance(job.count, int) and 1 <= job.count <= MAX_COUNT):
        raise InputError(f"count must be from 1 to {MAX_COUNT:,}, not {job.count!r}.")
    with claim(Path(out), job) as folder, closing(engine or LocalEngine(job)) as engine:
        work = _Work(job, folder, engine)
        if work.done == job.count:
            folder.repair()
            folder.save({}, Counter())
            return work.outcome(0, Counter())
        await engine.start()
        folder.check_models(engine.models())
        began = time.monotonic()
        folder.repair()
        work.save()
        try:
            with progress_bar(job.count, job.noun, work.done, progress) as advance:
                await work.finish(max_requests, advance)
        except BaseException as error:
            with suppress(ServiceError):  # on a full disk, the first error is the one to report
                work.save()
            kept = f"{work.done:,} of {job.count:,} {job.noun} are saved in {out}; the same command resumes."
            if isinstance(error, ServiceError):
                raise ServiceError(f"{error} {kept}", fatal=True) from error
            if isinstance(error, asyncio.CancelledError):
                log.warning("Stopped. %s", kept)
            raise
        work.save()
        return work.outcome(time.monotonic() - began, engine.usage())


class _Work:
    def __init__(self, job: Job, folder: RunFolder, engine: Engine) -> None:
        self._job, self._folder, self._engine = job, folder, engine
        self.done = sum(job.id(number) in folder.stored for number in range(job.count))
        self._new = self._failed = self._in_a_row = 0

    async def finish(self, max_requests: int | None, advance: Callable[[bool], None]) -> None:
        concurrency = self._job.settings.concurrency
        items = (self._folder.item(number) for number in range(self._job.count))
        missing = (item for item in items if item.id not in self._folder.stored)
        waiting: deque[Item] = deque()
        running: dict[asyncio.Task[Result], tuple[Item, int]] = {}
        # Opening a server's model takes a few requests, which count too.
        cap = None if max_requests is None else Allowances(max_requests - self._engine.usage()["requests"])
        try:
            while True:
                waiting.extend(islice(missing, max(0, concurrency - len(running) - len(waiting))))
                while waiting and (granted := cap.take(len(waiting)) if cap else -1):
                    item = waiting.popleft()
                    task = asyncio.create_task(self._engine.do(item, granted if cap else None))
                    running[task] = item, granted
                if not running:
                    return
                finished, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in sorted(finished, key=lambda each: each.exception() is not None):
                    result, (item, granted) = task.result(), running.pop(task)
                    if cap:
                        cap.settle(granted, result.requests)
                    if result.line is None and result.error is None:
                        waiting.appendleft(item)
                    else:
                        self._record(item, result)
                        advance(result.line is None)
                if self._in_a_row >= max(FAILURES_IN_A_ROW, concurrency):
                    where = self._folder.path / FAILURES
                    raise ServiceError(f"Stopped after {self._in_a_row} failures in a row; see {where}.")
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _record(self, item: Item, result: Result) -> None:
        if result.line:
            self._folder.store(item, result.line)
            self.done, self._new, self._in_a_row = self.done + 1, self._new + 1, 0
        else:
            self._folder.fail(item, result.error or "")
            log.warning("%s failed: %s", item.id, result.error)
            self._failed += 1
            self._in_a_row += not item.attempt  # known failures come first, and must not bar the rest
        if time.monotonic() - self._saved > SAVE_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        self._folder.save(self._engine.models(), self._engine.usage())
        self._saved = time.monotonic()

    def outcome(self, seconds: float, usage: Counter[str]) -> Outcome:
        return Outcome(
            out=self._folder.path,
            noun=self._job.noun,
            count=self._job.count,
            done=self.done,
            new=self._new,
            failed=self._failed,
            seconds=round(seconds, 3),
            usage=Usage(**usage),
        )
