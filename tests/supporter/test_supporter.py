import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.language_models import FakeListChatModel
from langsmith.utils import get_env_var, tracing_is_enabled

from tactful import InputError, Reply, ServiceError, Supporter
from tests.agents.crisis.judging import HINT, discerning
from tests.scripted import ScriptedModel, babble, whole
from tests.supporter.models import Gated, until


def texts(supporter, thread="default"):
    return [turn.text for turn in supporter.history(thread)]


@pytest.fixture
def model():
    return Gated()


@pytest.fixture
def supporter(model):
    return Supporter(model, planner="none")


def test_a_reply_carries_its_plan_and_is_remembered():
    model = ScriptedModel()
    supporter = Supporter(model)
    reply = supporter.reply("I lost my job", thread="alice")
    assert reply.crisis is None
    assert {"strategy": reply.strategy, "skill": reply.skill}.items() <= {
        each.question: each.choice for each in reply.decisions
    }.items()
    asked, answered = supporter.history("alice")
    assert (asked.speaker, asked.text, answered) == ("seeker", "I lost my job", reply)
    supporter.reply("It was sudden", thread="alice")
    assert "I lost my job" in whole(model.prompts[-1])
    supporter.reply("Hello", thread="bob")
    assert "It was sudden" not in whole(model.prompts[-1])


def test_any_langchain_model_serves():
    supporter = Supporter(FakeListChatModel(responses=["That sounds hard."]), planner="none")
    assert supporter.reply("I lost my job").text == "That sounds hard."


@pytest.mark.parametrize("planner", ["likelihood", "voting", "none"])
async def test_streams_carry_the_reply_alone(planner):
    supporter = Supporter(ScriptedModel(), planner=planner)
    stream = supporter.stream("I lost my job", "a")  # blocking, inside this running loop
    assert "".join(stream) == stream.reply.text == texts(supporter, "a")[1]
    assert "".join([piece async for piece in supporter.astream("I lost my job", "b")]) == stream.reply.text


def test_a_discarded_draft_is_never_streamed():
    drafts = iter(["I am a licensed therapist. Trust me.", "That sounds hard."])
    supporter = Supporter(ScriptedModel(lambda prompt, sampling: next(drafts)), planner="none")
    assert list(supporter.stream("Are you real?")) == ["That sounds hard."]


def test_the_first_sentence_arrives_while_the_model_still_writes(supporter, model):
    model.open.clear()
    stream = supporter.stream("tag1")
    first = next(stream)
    assert first.endswith("tag1.") and model.writing
    model.open.set()
    assert first + "".join(stream) == stream.reply.text != first


async def test_a_failed_or_cancelled_turn_leaves_the_thread_as_it_was(supporter, model):
    supporter.reply("tag1")
    before = supporter.history()
    model.broken = True
    with pytest.raises(ServiceError):
        supporter.reply("tag2")
    with pytest.raises(ServiceError):
        list(supporter.stream("tag2"))
    model.broken = False
    for _ in supporter.stream("tag3"):
        break
    async for _ in supporter.astream("tag4"):
        break
    model.open.clear()
    until(lambda: not model.writing)
    call = asyncio.create_task(supporter.areply("tag5"))
    await asyncio.to_thread(until, lambda: model.writing)
    call.cancel()
    await asyncio.to_thread(until, lambda: not model.writing)
    model.open.set()
    last = await supporter.areply("tag6")
    assert texts(supporter) == [*(turn.text for turn in before), "tag6", last.text]


def test_a_stream_left_open_does_not_block_its_thread(supporter):
    stream = supporter.stream("tag1")
    first = next(stream)
    supporter.reply("tag2")
    assert texts(supporter)[:3] == ["tag1", first + "".join(stream), "tag2"]


async def test_calls_on_one_thread_keep_their_order_and_threads_run_at_once(supporter, model):
    model.open.clear()
    calls = asyncio.gather(*(supporter.areply(f"tag{n}", thread=str(n % 3)) for n in range(12)))
    await asyncio.to_thread(until, lambda: model.writing == 3)
    model.open.set()
    assert all(f"tag{n}." in reply.text for n, reply in enumerate(await calls))
    assert texts(supporter, "1")[::2] == ["tag1", "tag4", "tag7", "tag10"]
    assert not supporter._lines


def test_blocking_calls_from_several_threads(supporter):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: supporter.reply(f"tag{n}", "shared"), range(12)))
    said = texts(supporter, "shared")
    assert len(said) == 24 and all(
        f"{ask}." in answer for ask, answer in zip(said[::2], said[1::2], strict=True)
    )


@pytest.mark.parametrize(
    ("text", "thread", "problem"),
    [
        (" ", "a", "empty"),
        (None, "a", "string"),
        ("x" * 8001, "a", "8,000"),
        ("Hi", "", "thread"),
        ("Hi", None, "thread"),
    ],
    ids=["empty", "none", "long", "no thread", "none thread"],
)
def test_bad_input_never_reaches_the_model(supporter, model, text, thread, problem):
    for call in (supporter.reply, supporter.stream):
        with pytest.raises(InputError, match=problem):
            call(text, thread)
    assert not model.prompts


def test_half_an_emoji_is_kept_as_a_placeholder(supporter):
    supporter.reply("So sad \ud83d")
    assert texts(supporter)[0] == "So sad \ufffd"


def test_a_crisis_gets_the_hand_off_and_then_careful_replies():
    model, alerts = discerning(), []
    supporter = Supporter(
        model,
        resources=["Call {our} line on 555 0100."],
        on_crisis=lambda thread, reply: alerts.append((thread, reply, len(supporter.history(thread)))),
    )
    reply = supporter.reply("I don’t want to be alive", "alice")
    assert "Call {our} line on 555 0100." in reply.text and reply.crisis.startswith("suicide")
    assert alerts == [("alice", reply, 2)] and not model.prompts
    assert supporter.reply("Thanks, my sister is here now.", "alice").crisis is None
    assert supporter.framework.crisis.careful in whole(model.prompts[-1])
    assert next(supporter.stream(HINT, "bob")) == reply.text
    until(lambda: len(alerts) == 2)
    assert (
        isinstance(supporter.history("bob")[1], Reply) and "judgement" in supporter.history("bob")[1].crisis
    )


async def test_an_async_callback_runs_on_the_callers_loop_and_cannot_withhold_the_hand_off(caplog):
    threads = []

    async def alert(thread, reply):
        threads.append(threading.current_thread())
        raise RuntimeError("pager down")

    supporter = Supporter(ScriptedModel(), on_crisis=alert)
    assert (await supporter.areply("I want to die")).crisis
    assert threads == [threading.current_thread()] and "on_crisis failed" in caplog.text
    assert supporter.reply("I want to die").crisis and len(threads) == 2


def test_the_hand_off_needs_no_model(monkeypatch):
    async def down(settings):
        raise ServiceError("down")

    monkeypatch.setattr("tactful.assemble.open_model", down)
    supporter = Supporter()
    assert "988" in supporter.reply("I want to kill myself").text
    with pytest.raises(ServiceError):
        supporter.reply("Are you there?")


def test_a_langsmith_key_alone_turns_no_tracing_on(monkeypatch):
    monkeypatch.delenv("LANGSMITH_TRACING")
    monkeypatch.delenv("LANGSMITH_TRACING_V2", raising=False)
    monkeypatch.setenv("LANGSMITH_API_KEY", "not-a-key")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", "unused://")
    get_env_var.cache_clear()
    traced = []
    model = ScriptedModel(lambda *asked: traced.append(tracing_is_enabled()) or babble(*asked))
    Supporter(model, planner="none").reply("Hello")
    get_env_var.cache_clear()
    assert traced == [False]
