import tempfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.language_models import FakeListChatModel

from tactful import InputError, OutputError, agenerate, generate, load
from tactful.config import Settings
from tactful.corpora.runs import read_manifest
from tactful.runs.generation import Generation
from tests.scripted import ScriptedModel, babble, whole

TOPICS = ["I failed my exam", "My dog is ill", "I moved to a new town"]


def test_the_output_depends_on_neither_concurrency_nor_stops(tmp_path):
    at_once = generate(TOPICS, 5, tmp_path / "a", model=ScriptedModel(), max_turns=4, seed=3)
    for count in (2, 5):
        in_steps = generate(
            TOPICS, count, tmp_path / "b", model=ScriptedModel(), max_turns=4, seed=3, concurrency=1
        )
    assert at_once == in_steps == load(tmp_path / "b")
    assert [dialogue.id for dialogue in at_once] == [f"s3-00000{number}" for number in range(5)]
    assert generate(TOPICS, 2, tmp_path / "a", model=ScriptedModel(), max_turns=4, seed=3) == at_once[:2]


@given(st.integers(), st.integers(1, 30), st.integers(1, 90))
def test_each_topic_is_used_once_before_any_repeats(seed, topics, count):
    job = Generation(settings=Settings(seed=seed), count=count, topics=[str(n) for n in range(topics)])
    used = Counter(job.topic(number) for number in range(count))
    assert len(used) == min(topics, count) and max(used.values()) - min(used.values()) <= 1


async def test_without_a_folder_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    [dialogue] = await agenerate("I failed my exam", model=ScriptedModel(), max_turns=2)
    assert dialogue.topic == "I failed my exam" and list(tmp_path.iterdir()) == []


def test_topics_from_a_path(tmp_path):
    (tmp_path / "t.txt").write_text("\n".join(TOPICS))
    assert {each.topic for each in generate(tmp_path / "t.txt", model=ScriptedModel(), max_turns=2)} == set(
        TOPICS
    )


def test_failures_are_told_and_a_retry_keeps_the_brief(tmp_path, caplog):
    picky = ScriptedModel(
        lambda prompt, sampling: "" if "My dog" in whole(prompt) else babble(prompt, sampling)
    )
    assert (
        len(generate(TOPICS, out=tmp_path / "a", model=picky, max_turns=2)) == 2 and "1 failed" in caplog.text
    )
    retried, clean = (
        generate(TOPICS, out=tmp_path / name, model=ScriptedModel(), max_turns=2) for name in "ab"
    )
    assert [each.meta["brief"] for each in retried] == [each.meta["brief"] for each in clean]
    assert sum(a.turns != b.turns for a, b in zip(retried, clean, strict=True)) == 1
    with pytest.raises(OutputError, match="Saved 0 of 1"):
        generate("My dog is ill", out=tmp_path / "c", model=picky)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"topics": []}, "No topics"),
        ({"topics": "topics.csv"}, "pass Path"),
        ({"count": 0}, "count must be"),
        ({"count": "3"}, "count must be"),
        ({"max_turn": 3}, "max_turn: unknown key"),
        ({"engine": "ray"}, "model object"),
        ({"engine": "dask"}, "Unknown engine"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        generate(model=ScriptedModel(), **arguments)


def test_a_run_counts_only_its_own_requests(tmp_path):
    model = ScriptedModel()
    for name in "ab":
        generate(TOPICS, 1, tmp_path / name, model=model, max_turns=2)
    assert read_manifest(tmp_path / "b")["usage"]["requests"] == model.usage.requests // 2


def test_a_langchain_chat_model():
    chat = FakeListChatModel(
        responses=["My week was awful.", "I cannot sleep at night.", "What keeps you up?"]
    )
    [dialogue] = generate("I failed my exam", model=chat, max_turns=2, planner="none")
    assert [turn.text for turn in dialogue.turns] == chat.responses[1:]
