"""The supporter for apps, with standard `messages` in and out."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from contextvars import Context, copy_context
from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph, add_messages
from pydantic import BaseModel

from tactful.dialogue import Turn
from tactful.errors import InputError
from tactful.frameworks import Framework
from tactful.graphs.supporter import Graph, Update
from tactful.sync import wait

MAX_MESSAGE_CHARACTERS = 8000
KEY = "tactful"
"""Where a reply's plan is, in its `response_metadata`."""


class Messages(BaseModel):
    messages: Annotated[list[AnyMessage], add_messages]


def check_text(text: object) -> str:
    """One message from the user, fit to be answered and stored."""
    if not isinstance(text, str):
        raise InputError(f"A message must be a string, not {type(text).__name__}.")
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise InputError(
            f"A message of {len(text):,} characters is over the limit of {MAX_MESSAGE_CHARACTERS:,}."
        )
    if not text.strip():
        raise InputError("The message is empty.")
    return _whole_characters(text)


def _whole_characters(text: str) -> str:
    """Half an emoji, as left by cutting UTF-16 text, can be neither tokenised nor stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def check_messages(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """The user's and the assistant's messages that hold text. The last must be the user's.

    Only that one is held to the limit. An app may have kept a refused message, which must not end its thread.
    """
    spoken = [
        each
        for each in messages
        if isinstance(each, HumanMessage) or (isinstance(each, AIMessage) and each.text)
    ]
    if not spoken or not isinstance(spoken[-1], HumanMessage):
        raise InputError("The last message must be from the user.")
    check_text(spoken[-1].text)
    return [each for each in spoken if each.text.strip()]


def as_turns(messages: Sequence[BaseMessage], framework: Framework) -> list[Turn]:
    turns = []
    for message in check_messages(messages):
        text = _whole_characters(message.text)
        if isinstance(message, HumanMessage):
            turns.append(Turn(speaker=framework.user.id, text=text))
            continue
        plan = message.response_metadata.get(KEY, {})
        # A chat client sends back the text alone, so a hand-off is also known by its words.
        handed_off = text.split() == framework.crisis.text.split()
        crisis = plan.get("crisis") or ("an earlier hand-off" if handed_off else None)
        turns.append(
            Turn(
                speaker=framework.agent.id,
                text=text,
                strategy=plan.get("strategy"),
                skill=plan.get("skill"),
                meta={"crisis": crisis} if crisis else {},
            )
        )
    return turns


def as_message(reply: Turn) -> AIMessage:
    """The plan is plain JSON, so that any checkpointer and any client can hold it."""
    plan = reply.model_dump(mode="json", include={"strategy", "skill", "decisions"})
    return AIMessage(reply.text, response_metadata={KEY: plan | {"crisis": reply.meta.get("crisis")}})


def build_chat(
    framework: Framework,
    turn_graph: Graph,
    seed: int = 0,
    on_reply: Callable[[Turn], Awaitable[None]] | None = None,
    nested: bool = False,
) -> Graph:
    """It keeps nothing itself: the graph that holds it does. The reply's pieces are custom stream events.

    Unless `nested`, the turn's stages run apart from that graph, so its checkpointer never gets their state
    and need not be async.
    """

    async def respond(state: Messages, graph: Graph) -> Update:
        here, send = copy_context(), get_stream_writer()
        turns = as_turns(state.messages, framework)
        work = run_turn(graph, turns, seed, lambda text: here.run(send, {"text": text}))
        reply = await asyncio.create_task(work, context=None if nested else Context())
        if on_reply:
            await on_reply(reply)
        return {"messages": [as_message(reply)]}

    # Both name `turn_graph`, because that is how Studio finds a subgraph. `invoke` needs the blocking one.
    def blocking(state: Messages) -> Update:
        return wait(respond(state, turn_graph))

    async def turn(state: Messages) -> Update:
        return await respond(state, turn_graph)

    graph = StateGraph(Messages).add_node("turn", RunnableLambda(blocking, turn, name="turn"))
    return graph.add_edge(START, "turn").add_edge("turn", END).compile(name="supporter")


async def run_turn(turn_graph: Graph, turns: list[Turn], seed: int, on_text: Callable[[str], None]) -> Turn:
    events: Any = turn_graph.astream({"turns": turns, "seed": seed}, stream_mode=["custom", "values"])
    async with aclosing(events):
        async for mode, value in events:
            if mode == "custom":
                on_text(value["text"])
            else:
                state = value
    # LangGraph swallows a cancellation that arrives while it tidies up its stream.
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError
    return state["reply"]
