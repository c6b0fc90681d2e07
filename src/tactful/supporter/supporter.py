"""One turn for one thread: wait for its place, read the thread, run the graph, save."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

from langchain_core.language_models import BaseChatModel
from langgraph.config import get_config

from tactful.agents.crisis.rules import built_in_rules
from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.dialogue import Turn
from tactful.errors import InputError, ServiceError
from tactful.graphs.chat import build_chat, check_text, run_turn
from tactful.graphs.supporter import Graph
from tactful.models import Model
from tactful.models.given import name_or_model
from tactful.supporter.memory import Checkpointer, Memory
from tactful.supporter.order import Line, to_its_end
from tactful.supporter.reply import Reply, ReplyStream, result, submit
from tactful.sync import background_loop

log = logging.getLogger(__name__)
T = TypeVar("T")
Loop = asyncio.AbstractEventLoop

DEFAULT_THREAD = "default"
MAX_THREAD_CHARACTERS = 200


class Supporter:
    """A supporter with memory. Calls on one thread are answered in order, and different threads at once.

    Args:
        model: A Hub id or folder; with `base_url`, the served name; or any LangChain chat model.
        base_url: An OpenAI-compatible server.
        memory: A SQLite file or any LangGraph checkpointer. By default, threads last as long as this object.
        framework: A built-in framework's name, or a YAML file.
        planner: `likelihood`, `voting`, `thanos`, `none`, or a trained planner's folder.
        refine: Rounds of refinement for each reply.
        config: A settings file. The other arguments override it.
        resources: The lines of the crisis hand-off that say where to get help.
        on_crisis: Called with the thread and the reply when the crisis screen fires. It may be async.
        settings: Any other key of a settings file, such as `seed` or `writing`.
    """

    def __init__(
        self,
        model: str | Path | BaseChatModel | Model | None = None,
        base_url: str | None = None,
        *,
        memory: str | Path | Checkpointer | None = None,
        framework: str | Path | None = None,
        planner: str | Path | None = None,
        refine: int | None = None,
        config: str | Path | None = None,
        resources: str | Sequence[str] | None = None,
        on_crisis: Callable[[str, Reply], object] | None = None,
        **settings: Any,
    ) -> None:
        name, given = name_or_model(model, base_url)
        if not (on_crisis is None or callable(on_crisis)):
            raise InputError("on_crisis must be a function of the thread and the reply.")
        self.settings = load_settings(
            config,
            model=name,
            base_url=base_url,
            framework=framework and str(framework),
            planner=planner and str(planner),
            refine=refine,
            **({} if resources is None else {"crisis_resources": resources}) | settings,
        )
        self._assembly = Assembly(self.settings, given)
        self.framework = self._assembly.framework
        self._turn_graph = self._assembly.supporter_graph(stream=True)
        self._memory, self._on_crisis = Memory(memory), on_crisis
        self._lines: WeakValueDictionary[str, Line] = WeakValueDictionary()

    def reply(self, text: str, thread: str = DEFAULT_THREAD) -> Reply:
        """Answer `text`, and add both to the thread. A call that fails or is cancelled adds nothing."""
        return self._blocking(partial(self._turn, check_text(text), _checked(thread), None))

    async def areply(self, text: str, thread: str = DEFAULT_THREAD) -> Reply:
        return await _awaiting(self._turn(check_text(text), _checked(thread), asyncio.get_running_loop()))

    def stream(self, text: str, thread: str = DEFAULT_THREAD) -> ReplyStream:
        """The reply in pieces, each a checked sentence or more. Stopping early cancels the turn."""
        self._refuse_deadlock()
        return ReplyStream(partial(self._turn, check_text(text), _checked(thread), None))

    def astream(self, text: str, thread: str = DEFAULT_THREAD) -> ReplyStream:
        return ReplyStream(partial(self._turn, check_text(text), _checked(thread), _running_loop()))

    def history(self, thread: str = DEFAULT_THREAD) -> list[Turn]:
        """The thread's finished turns, oldest first. The supporter's are `Reply` objects."""
        return self._blocking(partial(self._history, _checked(thread)))

    async def ahistory(self, thread: str = DEFAULT_THREAD) -> list[Turn]:
        return await _awaiting(self._history(_checked(thread)))

    def forget(self, thread: str = DEFAULT_THREAD) -> None:
        """Delete the thread, once the calls already made on it have ended."""
        self._blocking(partial(self._forget, _checked(thread)))

    async def aforget(self, thread: str = DEFAULT_THREAD) -> None:
        await _awaiting(self._forget(_checked(thread)))

    def load(self) -> None:
        """Open the models now, so that the first reply does not wait for them."""

        async def opened() -> None:
            await self._assembly.responder()
            await self._assembly.planner()

        result(submit(opened()))

    @cached_property
    def graph(self) -> Graph:
        """A subgraph with `messages` in and out. The app's own graph keeps its memory."""

        async def on_reply(reply: Turn) -> None:
            thread = get_config().get("configurable", {}).get("thread_id", DEFAULT_THREAD)
            await self._alert(str(thread), Reply(**dict(reply)), None)

        return build_chat(self.framework, self._turn_graph, self.settings.seed, on_reply)

    async def _turn(
        self,
        text: str,
        thread: str,
        caller: Loop | None,
        emit: Callable[[str | None], None] = lambda piece: None,
        read: asyncio.Event | None = None,
    ) -> Reply:
        asked = Turn(speaker=self.framework.user.id, text=text)
        line = self._lines.setdefault(thread, Line())
        async with line.place():
            turns = await self._recall(thread, asked)
            reply = await self._answer([*(turns or []), asked], emit)
            if not reply.crisis:
                emit(None)
                if read:
                    await line.until_read(read)
            try:
                if turns is not None:
                    await to_its_end(self._memory.append(thread, len(turns), [asked, reply]))
            except ServiceError as error:
                if not reply.crisis:
                    raise
                log.error("A hand-off is not saved. %s", error)
        # Outside the line, so that the callback can use the thread.
        if reply.crisis:
            emit(reply.text)
            await self._alert(thread, reply, caller)
        return reply

    async def _recall(self, thread: str, asked: Turn) -> list[Turn] | None:
        """None if the thread cannot be read, which must not keep a hand-off from someone who needs it."""
        try:
            return await self._memory.read(thread)
        except ServiceError as error:
            if self.settings.crisis_screen is False or not built_in_rules().check([asked.text]):
                raise
            log.error("A hand-off is not saved. %s", error)
            return None

    async def _answer(self, turns: list[Turn], emit: Callable[[str], None]) -> Reply:
        def on_text(piece: str) -> None:
            # A hand-off goes out once it is saved, so that leaving the stream cannot cancel the callback.
            if piece != self.framework.crisis.text:
                emit(piece)

        return Reply(**dict(await run_turn(self._turn_graph, turns, self.settings.seed, on_text)))

    async def _alert(self, thread: str, reply: Reply, caller: Loop | None) -> None:
        """An async callback runs on the `caller`'s loop, where its connections live."""

        async def call(callback: Callable[[str, Reply], object]) -> None:
            try:
                outcome = await asyncio.to_thread(callback, thread, reply)
                if asyncio.iscoroutine(outcome):
                    loop = caller if caller and caller.is_running() else asyncio.get_running_loop()
                    await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(outcome, loop))
            except Exception:
                log.exception("on_crisis failed. The hand-off is given all the same.")

        if reply.crisis and self._on_crisis:
            await asyncio.shield(call(self._on_crisis))

    async def _history(self, thread: str) -> list[Turn]:
        turns = await self._memory.read(thread)
        return [Reply(**dict(turn)) if at % 2 else turn for at, turn in enumerate(turns)]

    async def _forget(self, thread: str) -> None:
        async with self._lines.setdefault(thread, Line()).place():
            await to_its_end(self._memory.delete(thread))

    def _blocking(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        self._refuse_deadlock()
        return result(submit(work()))

    def _refuse_deadlock(self) -> None:
        """Blocking is harmless on any loop but one that the call itself needs."""
        loop = _running_loop()
        if loop and loop in (background_loop(), getattr(self._memory.saver, "loop", None)):
            raise InputError(
                "This call would block the loop that it needs. Use areply, astream, ahistory or aforget."
            )


async def _awaiting(work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(submit(work))


def _running_loop() -> Loop | None:
    with suppress(RuntimeError):
        return asyncio.get_running_loop()
    return None


def _checked(thread: object) -> str:
    """A user's number or UUID names a thread as its text does."""
    name = str(thread) if isinstance(thread, str | int | UUID) else ""
    if not (0 < len(name) <= MAX_THREAD_CHARACTERS and name.isprintable()):
        raise InputError(f"thread must be a name of 1 to {MAX_THREAD_CHARACTERS} printable characters.")
    return name
