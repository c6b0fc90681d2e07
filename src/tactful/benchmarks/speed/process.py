"""Measurements of a whole process."""

import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from tactful.sync import wait

Figures = dict[str, Any]


def apart(measure: Callable[..., Coroutine[Any, Any, Figures]], *arguments: Any) -> Figures:
    """Run `measure` in a fresh process, so that its peak memory, CPU time and caches are its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, measure, arguments).result()


def _measured(measure: Callable[..., Coroutine[Any, Any, Figures]], arguments: tuple[Any, ...]) -> Figures:
    figures = wait(measure(*arguments))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return figures | {"peak_memory_mb": peak / 1e6}


def startup(repeats: int = 5) -> Figures:
    """The median time that `tactful --help` takes."""
    seconds, cpu = [], []
    for _ in range(repeats):
        began, before = time.perf_counter(), _children_cpu()
        subprocess.run([sys.executable, "-m", "tactful", "--help"], check=True, capture_output=True)
        seconds.append(time.perf_counter() - began)
        cpu.append(_children_cpu() - before)
    return {"seconds": statistics.median(seconds), "cpu_seconds": statistics.median(cpu)}


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
