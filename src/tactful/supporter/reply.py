"""What a `Supporter` answers with."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from tactful.dialogue import Turn
from tactful.sync import background_loop

T = TypeVar("T")


class Reply(Turn):
    """The supporter's turn: `text`, `strategy`, `skill`, `decisions` and `crisis`."""

    @property
    def crisis(self) -> str | None:
        """Why the crisis screen fired, if it did."""
        return self.meta.get("crisis")


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Start `work` on the one loop that runs every turn, so that calls keep their order whoever makes them.

    It gets an empty context. Called from a node of an app's graph, it would otherwise become a subgraph
    there, and copy the conversation into checkpoints that `forget` does not reach.
    """
    return contextvars.Context().run(asyncio.run_coroutine_threadsafe, work, background_loop())


def result(future: Future[T]) -> T:
    try:
        return future.result()
    finally:
        future.cancel()  # for Ctrl-C


class ReplyStream:
    """The pieces of one reply's text, for `for` or `async for`. Closing or dropping it cancels the turn."""

    reply: Reply | None = None
    """The whole reply, once the last piece has been read."""

    def __init__(
        self, run: Callable[[Callable[[str | None], None], asyncio.Event], Coroutine[Any, Any, Reply]]
    ) -> None:
        """`run(emit, read)` emits each piece, then None, and waits for `read` before it saves the turn."""
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        self._pieces, self._read, self._ended = pieces, asyncio.Event(), False
        self._turn = submit(run(pieces.put_nowait, self._read))
        # No reference to `self` here, or dropping the stream would go unnoticed.
        self._turn.add_done_callback(
            lambda _: background_loop().call_soon_threadsafe(pieces.put_nowait, None)
        )

    async def _next(self) -> str | None:
        if self._ended or self._turn.cancelled():
            return None
        piece = await self._pieces.get()
        if piece is None:
            self._ended = True
            self._read.set()
            if not self._turn.cancelled():
                self.reply = await asyncio.wrap_future(self._turn)
        return piece

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        try:
            piece = result(submit(self._next()))
        except KeyboardInterrupt:
            self.close()
            raise
        if piece is None:
            raise StopIteration
        return piece

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        try:
            piece = await asyncio.wrap_future(submit(self._next()))
        except asyncio.CancelledError:
            self.close()
            raise
        if piece is None:
            raise StopAsyncIteration
        return piece

    def close(self) -> None:
        self._turn.cancel()

    async def aclose(self) -> None:
        self.close()

    __del__ = close
