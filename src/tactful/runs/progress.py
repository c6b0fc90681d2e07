"""Done, rate and time left, on standard error."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

LOG_EVERY_SECONDS = 10


@contextmanager
def progress_bar(total: int, noun: str, done: int = 0, show: bool = True) -> Iterator[Callable[..., None]]:
    """Yields the function to call after each item. A log file gets a line now and then instead of a bar."""
    began, before, logged, failures = time.monotonic(), done, -math.inf, 0
    console = Console(stderr=True)
    bar = Progress(
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        refresh_per_second=2,
        redirect_stdout=False,
    )
    task = bar.add_task(f"{done:,}/{total:,} {noun}", total=total, completed=done)

    def advance(failed: bool = False) -> None:
        nonlocal done, logged, failures
        done, failures, now = done + 1, failures + failed, time.monotonic()
        # The mean since the start, since concurrent items finish in waves that would swing a recent rate.
        rate = (done - before) / max(now - began, 1e-3)
        pace = f"{rate:,.1f}/s" if rate >= 1 else f"{rate * 60:.2g}/min"
        text = f"{done:,}/{total:,} {noun}, {pace}, {timedelta(seconds=round((total - done) / rate))} left"
        text += f", {failures:,} failed" if failures else ""
        bar.update(task, completed=done, description=text)
        if show and not console.is_interactive and (done == total or now - logged >= LOG_EVERY_SECONDS):
            logged = now
            print(text, file=sys.stderr, flush=True)

    if show and console.is_interactive and done < total:
        with bar:
            yield advance
    else:
        yield advance
