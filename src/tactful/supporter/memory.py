"""Threads, kept in a LangGraph checkpointer.

A graph's own checkpoints copy the whole conversation at every step, and keep the half-done steps of a turn
that failed. So each finished exchange is put as one checkpoint that holds that exchange alone, as plain JSON:
storage grows linearly, a turn is saved whole or not at all, and no class path is stored.
"""

import asyncio
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver

from tactful.dialogue import Turn
from tactful.errors import InputError, ServiceError

FORMAT = 1
Checkpointer = BaseCheckpointSaver[Any]


class Memory:
    """Uses the checkpointer's blocking methods in a worker thread, since they belong to no event loop."""

    def __init__(self, where: str | Path | Checkpointer | None) -> None:
        if isinstance(where, str | Path):
            where = _open_file(Path(where).expanduser())
        if not isinstance(where, BaseCheckpointSaver | None):
            raise InputError(
                f"memory must be a file name or a LangGraph checkpointer, not {type(where).__name__}."
            )
        self.saver = InMemorySaver() if where is None else where

    async def read(self, thread: str) -> list[Turn]:
        with _failing("read"):
            try:
                saved = await asyncio.to_thread(lambda: list(self.saver.list(_address(thread))))
            except NotImplementedError:
                saved = [each async for each in self.saver.alist(_address(thread))]
        turns: list[Turn] = []
        # By step, because checkpoint ids follow the clock, which can be set back.
        for each in sorted(saved, key=lambda each: (each.metadata["step"], each.checkpoint["id"])):
            exchange = each.checkpoint["channel_values"].get("exchange", {})
            if exchange.get("format") != FORMAT:
                raise InputError(
                    f"Thread {thread!r} is stored in format {exchange.get('format')}, not {FORMAT}. "
                    "A newer tactful may read it."
                )
            turns += map(Turn.model_validate, exchange["turns"])
        return turns

    async def append(self, thread: str, position: int, turns: Sequence[Turn]) -> None:
        checkpoint = empty_checkpoint()
        stored = [turn.model_dump(mode="json", exclude_defaults=True) for turn in turns]
        checkpoint["channel_values"] = {"exchange": {"format": FORMAT, "turns": stored}}
        # Checkpointers file a value under its version, so two exchanges must never share one.
        versions = checkpoint["channel_versions"] = {"exchange": checkpoint["id"]}
        entry = (_address(thread), checkpoint, {"source": "update", "step": position}, versions)
        with _failing("save"):
            try:
                await asyncio.to_thread(self.saver.put, *entry)  # type: ignore[arg-type]
            except NotImplementedError:
                await self.saver.aput(*entry)  # type: ignore[arg-type]

    async def delete(self, thread: str) -> None:
        name = _address(thread)["configurable"]["thread_id"]
        with _failing("delete"):
            try:
                await asyncio.to_thread(self.saver.delete_thread, name)
            except NotImplementedError:
                await self.saver.adelete_thread(name)


class _File(SqliteSaver):
    def delete_thread(self, thread_id: str) -> None:
        super().delete_thread(thread_id)
        # Until both are done, the words can still be read from unused pages and from the write-ahead log.
        with self.cursor() as cursor:
            cursor.execute("VACUUM")
            if cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another program is reading the file, so try again")


def _open_file(path: Path) -> _File:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        saver = _File(sqlite3.connect(path, timeout=30, check_same_thread=False))
        weakref.finalize(saver, saver.conn.close)
        saver.setup()
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"Cannot keep memory in {path}: {reason}. Name a SQLite file or a new one."
        ) from error
    return saver


def _address(thread: str) -> RunnableConfig:
    # The prefix keeps these threads apart from the app's own, in a checkpointer that both use.
    return {"configurable": {"thread_id": f"tactful:{thread}", "checkpoint_ns": ""}}


@contextmanager
def _failing(action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each database has its own error classes
        raise ServiceError(f"Cannot {action} the thread: {str(error) or type(error).__name__}.") from error
