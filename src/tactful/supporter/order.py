"""Calls on one thread take their turns. All of this runs on the background loop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager


class Line:
    """The calls on one thread, first come first served."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._calls = 0
        self._unread: asyncio.Event | None = None

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        self._calls += 1
        if self._unread:
            self._unread.set()
        try:
            async with self._lock:
                yield
        finally:
            self._calls -= 1

    async def until_read(self, read: asyncio.Event) -> None:
        """Wait for a stream's reader, but never hold up another call: it may be that same reader's."""
        if self._calls == 1:
            self._unread = read
            await read.wait()


async def to_its_end(write: Awaitable[None]) -> None:
    """A worker thread cannot be stopped, so a cancelled call keeps its place until the write is over."""
    task = asyncio.ensure_future(write)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
