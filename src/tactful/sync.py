"""Blocking calls on top of the async implementation."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}  # by process, since a fork does not inherit threads
_starting = threading.Lock()


def background_loop() -> asyncio.AbstractEventLoop:
    """The loop that serves every blocking call, so they work in notebooks and from any thread."""
    with _starting:
        if os.getpid() not in _loops:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="tactful-loop", daemon=True).start()
        return _loops[os.getpid()]


def wait(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` to its end. Ctrl-C cancels it, and lets it release what it holds first."""
    finished = threading.Event()

    async def tracked() -> T:
        try:
            return await work
        finally:
            finished.set()

    future = asyncio.run_coroutine_threadsafe(tracked(), background_loop())
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        finished.wait(timeout=10)
        raise


def once(make: Callable[[], Coroutine[Any, Any, T]]) -> Callable[[], Awaitable[T]]:
    """A getter that makes its value on first use, for callers on any loop. After a failure it tries anew."""
    lock = threading.Lock()
    made: Future[T] | None = None

    async def get() -> T:
        nonlocal made
        with lock:
            if made is None or (made.done() and made.exception()):
                made = asyncio.run_coroutine_threadsafe(make(), background_loop())
            future = made
        # Shielded, since others wait for the same value when one caller is cancelled.
        return future.result() if future.done() else await asyncio.shield(asyncio.wrap_future(future))

    return get
