"""The threads on which torch computes.

OpenMP gives each thread that computes a team of helpers, for as long as that thread lives. Once the teams
outnumber the cores, their members sleep between operations, and waking them can cost more than the work.
So lasting work shares one thread, and one-off work gets a thread that ends.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")


@cache
def shared(device: str) -> ThreadPoolExecutor:
    """The one thread of all models on a device. Work on it must not wait for other work on it."""
    return ThreadPoolExecutor(max_workers=1, thread_name_prefix="tactful-compute")


def once(function: Callable[..., T], *arguments: object) -> T:
    """Call the function on a thread of its own, and wait for it."""
    with ThreadPoolExecutor(max_workers=1) as own:
        return own.submit(function, *arguments).result()
