import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from tactful import InputError, ServiceError, Supporter, Turn
from tactful.supporter.memory import Memory
from tactful.sync import wait
from tests.scripted import ScriptedModel


def supporter_on(memory):
    return Supporter(ScriptedModel(), planner="none", memory=memory)


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def test_a_file_survives_a_restart_and_is_private(tmp_path):
    file = tmp_path / "new" / "threads.db"
    reply = supporter_on(file).reply("I lost my job", "alice")
    again = supporter_on(str(file))
    assert again.history("alice")[1] == reply and again.history("bob") == []
    assert all(path.stat().st_mode & 0o077 == 0 for path in file.parent.iterdir())


def test_forgetting_leaves_no_trace_in_the_files(tmp_path):
    supporter = supporter_on(tmp_path / "threads.db")
    for n in range(5):
        supporter.reply(f"My secret {n} " + "is long " * 700, "alice")
        supporter.reply(f"Weather {n}", "bob")
    assert b"My secret" in stored(tmp_path)
    supporter.forget("alice")
    assert b"My secret" not in stored(tmp_path) and b"alice" not in stored(tmp_path)
    assert supporter.history("alice") == [] and len(supporter.history("bob")) == 10


def test_a_long_thread_keeps_working_and_grows_linearly(tmp_path):
    supporter, sizes = supporter_on(tmp_path / "threads.db"), []
    for n in range(200):
        supporter.reply(f"This is message {n}.")
        if n in (99, 199):
            query = "SELECT sum(length(checkpoint) + length(metadata)) FROM checkpoints"
            sizes += supporter._memory.saver.conn.execute(query).fetchone()
    assert [turn.text for turn in supporter.history()[::2]] == [f"This is message {n}." for n in range(200)]
    assert sizes[1] < 2.05 * sizes[0] < 200_000


@given(st.lists(st.tuples(st.sampled_from(["a", "A", "a%", "é'"]), st.none() | st.text())))
def test_threads_read_back_what_was_put(steps):
    memory, expected = Memory(None), {}
    for thread, text in steps:
        turns = expected.setdefault(thread, [])
        if text is None:
            wait(memory.delete(thread))
            turns.clear()
        else:
            turns.append(Turn(speaker="seeker", text=text))
            wait(memory.append(thread, len(turns), turns[-1:]))
    assert {thread: wait(memory.read(thread)) for thread in expected} == expected


async def test_an_async_checkpointer_on_the_apps_loop(tmp_path):
    async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "app.db")) as saver:
        supporter = supporter_on(saver)
        reply = await supporter.areply("Hello")
        assert (await supporter.ahistory())[1] == reply
        with pytest.raises(InputError, match="areply"):
            supporter.reply("This would never return")
        await supporter.aforget()
        assert await supporter.ahistory() == []


def test_a_checkpointer_with_only_async_methods():
    inner = InMemorySaver()

    class AsyncOnly(BaseCheckpointSaver):
        alist, aput, adelete_thread = inner.alist, inner.aput, inner.adelete_thread

    supporter = supporter_on(AsyncOnly())
    assert supporter.reply("Hello") == supporter.history()[1]
    supporter.forget()
    assert not inner.blobs


def test_sharing_a_checkpointer_with_the_graph_that_calls_it():
    saver = InMemorySaver()
    supporter = supporter_on(saver)

    def ask(state):
        supporter.reply("My secret", "alice")
        return {}

    app = StateGraph(MessagesState).add_node(ask).add_edge(START, "ask").compile(saver)
    config = {"configurable": {"thread_id": "alice"}}
    app.invoke({"messages": ["Hi"]}, config)
    supporter.forget("alice")
    assert app.get_state(config).values["messages"][0].text == "Hi"
    assert "My secret" not in repr([saver.storage, saver.writes, saver.blobs])


@pytest.mark.parametrize("method", ["list", "put"])
def test_a_broken_store_fails_a_turn_but_not_a_hand_off(method, monkeypatch):
    def broken(*arguments):
        raise sqlite3.OperationalError("disk is full")

    saver = InMemorySaver()
    monkeypatch.setattr(saver, method, broken)
    supporter = supporter_on(saver)
    with pytest.raises(ServiceError, match="disk is full"):
        supporter.reply("Hello")
    assert supporter.reply("I want to die").crisis


def test_a_newer_format_is_refused_and_kept(monkeypatch):
    supporter = supporter_on(None)
    with monkeypatch.context() as patch:
        patch.setattr("tactful.supporter.memory.FORMAT", 2)
        supporter.reply("Hello")
    with pytest.raises(InputError, match="format 2"):
        supporter.reply("Hello again")


def test_another_kind_of_file_is_refused_and_untouched(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Buy milk. " * 50)
    for memory in (notes, tmp_path, "", 7):
        with pytest.raises(InputError, match="memory"):
            supporter_on(memory)
    assert notes.read_text() == "Buy milk. " * 50
