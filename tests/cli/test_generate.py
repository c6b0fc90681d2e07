import json

import pytest

from tactful import load
from tactful.errors import InputError
from tests.scripted import ScriptedModel, babble, whole


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    scripted = ScriptedModel()

    async def open_model(settings):
        if settings.name == "missing":
            raise InputError("No model named missing.")
        return scripted

    monkeypatch.setattr("tactful.assemble.open_model", open_model)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "topics.csv").write_text("Worry;Mood\nI failed my exam;sad\nMy dog is ill;low\nI moved;odd\n")
    return scripted


TOPICS = ("--topics", "topics.csv", "--topic-column", "worry", "--max-turns", 4)


def test_the_demo_shows_each_turn_and_says_where_it_was_saved(tactful):
    status, out, _ = tactful("generate", "--count", 1, "--max-turns", 4)
    [dialogue] = load("runs/generate-1")
    assert status == 0 and "Saved 1 of 1 dialogues in runs/generate-1." in out
    assert out.startswith(tactful("show", "runs/generate-1").out)
    assert f"supporter [{dialogue.turns[1].strategy} / {dialogue.turns[1].skill}]" in out
    assert "runs/generate-2" in tactful("generate", "--count", 1, "--max-turns", 4).out


def test_without_out_the_same_command_resumes_only_its_own_unfinished_run(tactful, model):
    model.say = lambda prompt, sampling: "" if "My dog" in whole(prompt) else babble(prompt, sampling)
    status, out, _ = tactful("generate", *TOPICS)
    assert status == 1 and "Saved 2 of 3" in out and "failures.jsonl" in out
    model.say = babble
    assert "runs/generate-2" in tactful("generate", *TOPICS, "--seed", 1).out
    assert "Saved 3 of 3 dialogues in runs/generate-1 (2 from before)" in tactful("generate", *TOPICS).out


def test_json_is_alone_on_standard_output_even_when_live(tactful):
    status, out, err = tactful("generate", *TOPICS, "--out", "a", "--json", "--live")
    assert status == 0 and json.loads(out)["done"] == 3 and json.loads(out)["usage"]["requests"]
    assert err.count("Ended: max_turns") == 3


@pytest.mark.parametrize(
    ("flag", "value", "name"),
    [
        ("--seed", 1, "seed was 0, is now 1"),
        ("--max-turns", 6, "max_turns was 4, is now 6"),
        ("--planner", "none", 'planner was "likelihood", is now "none"'),
        ("--model", "other", "model was"),
        ("--topic-column", "mood", "topics was"),
    ],
)
def test_a_changed_setting_is_refused_by_name(tactful, flag, value, name):
    tactful("generate", *TOPICS, "--out", "a", "--count", 1)
    status, _, err = tactful("generate", *TOPICS, "--out", "a", flag, value)
    assert status == 2 and name in err and err.count("\n") == 1


def test_concurrency_and_the_server_address_may_change(tactful):
    tactful("generate", *TOPICS, "--out", "a", "--count", 1, "--model", "m")
    moved = ("--model", "m", "--base-url", "http://127.0.0.1:1/v1", "--concurrency", 2)
    assert tactful("generate", *TOPICS, "--out", "a", *moved).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "missing"], "No model named"),
        (["--topics", "nowhere.txt"], "nowhere.txt"),
        (["--topics", "topics.csv"], "--topic-column"),
        (["--topic-column", "x"], "needs --topics"),
        (["--planner", "wise"], "Unknown planner"),
        (["--framework", "wise"], "Unknown framework"),
        (["--workers", 2], "needs --engine ray"),
        (["--model", "m", *["--base-url", "http://127.0.0.1:1"] * 2], "needs --engine ray"),
        (["--live", "--engine", "ray"], "one dialogue at a time"),
        (["--count", 10**12], "count must be from 1 to 10,000,000"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_folder(tactful, tmp_path, arguments, message):
    status, _, err = tactful("generate", *arguments)
    assert status == 2 and message in err and err.count("\n") == 1
    assert not (tmp_path / "runs").exists()
