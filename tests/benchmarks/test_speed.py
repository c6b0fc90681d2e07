import asyncio
import json

import pytest

from tactful import generate
from tactful.benchmarks.speed import model, serving, standin
from tactful.config import load_settings
from tactful.models import Capabilities, open_model
from tactful.runs import Item
from tactful.sync import wait
from tests.runs.squares import Squares
from tests.scripted import ScriptedModel


@pytest.fixture(scope="module")
def url():
    with standin.serving(latency=0) as address:
        yield address


@pytest.fixture
def in_this_process(monkeypatch):
    for module in (model, serving):
        monkeypatch.setattr(
            module, "apart", lambda measure, *given: wait(measure(*given)) | {"peak_memory_mb": 100}
        )


async def test_the_stand_in_gets_the_usual_methods_and_no_fallback(url):
    opened = await open_model(load_settings(base_url=url).model)
    assert opened.capabilities == Capabilities(True, True, True, True, scoring=False, context_tokens=8192)


def test_the_stand_in_can_say_every_kind_of_turn_at_the_first_draft(url):
    dialogues = generate(count=3, base_url=url)
    assert len(dialogues) == 3
    assert not any(turn.meta.keys() & {"drafts", "flaw"} for each in dialogues for turn in each.turns)


async def test_the_ideal_counts_concurrent_requests_once_and_fills_free_places():
    traced = serving._Traced(ScriptedModel())

    async def before(item):
        for _ in range([3, 1, 1, 4][item.number]):
            await asyncio.gather(*(traced.weigh("", ["A"]) for _ in range(5)))

    engine = serving._IdealClock(Squares(count=4, before=before, settings=load_settings(concurrency=2)))
    await engine.start()
    for number in range(4):
        await engine.do(Item(number, str(number)), None)
    engine.close()
    assert sorted(engine.places) == [3, 6]


def test_the_server_part_from_the_command_line(tactful):
    status, out, _ = tactful("bench", "speed", "server", "--count", 2, "--max-turns", 2, "--json")
    figures = json.loads(out)["server"]
    assert status == 0 and figures["dialogues"] == 2 and figures["peak_memory_mb"] > 10
    assert 0 < figures["share_of_ideal"] <= 1 and figures["ideal_seconds"] >= 3 * 0.2


def test_scale_compares_a_run_with_a_tenth_of_it(in_this_process):
    figures = serving.scale(10, concurrency=4, max_turns=2, latency=0)
    assert (figures["small"]["dialogues"], figures["large"]["dialogues"]) == (1, 10)
    assert (
        figures["time_per_dialogue_ratio"] == figures["large"]["seconds"] / figures["small"]["seconds"] / 10
    )


def test_a_named_model_gets_the_parts_that_use_one(tactful, url, in_this_process):
    arguments = ("bench", "speed", "--base-url", url, "--max-turns", 2)
    batching, planners = json.loads(tactful(*arguments, "--json").out).values()
    assert (batching["alone"]["utterances"], batching["together"]["utterances"]) == (2, 16)
    assert planners["voting"]["decoded_tokens"] > 3 * planners["likelihood"]["decoded_tokens"]
    assert "words per second" in tactful(*arguments, "batching").out
    assert tactful(*arguments, "server").status == 2
