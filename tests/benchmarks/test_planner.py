import json

import pytest

from tactful import assemble
from tactful.corpora import load
from tactful.dialogue import Dialogue, Turn
from tactful.errors import ServiceError
from tactful.training.cases import planning_cases
from tactful.training.planner import train_planner
from tests.labelled import corpus, write
from tests.scripted import ScriptedModel, whole


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("planner")
    train_planner({"made up": corpus(60)}, out)
    return out


@pytest.fixture
def model(monkeypatch):
    scripted = ScriptedModel()

    async def opened(settings):
        return scripted

    monkeypatch.setattr(assemble, "open_model", opened)
    return scripted


@pytest.fixture
def valid(tmp_path):
    return write(tmp_path / "valid.jsonl", corpus(10, seed=1))


def test_a_trained_planner_is_scored_on_all_its_labels_beside_the_baselines(tactful, folder, valid):
    result = tactful("bench", "planner", valid, "--planner", folder, "--json")
    found = json.loads(result.out)
    assert (result.status, found["n"], found["baselines_from"]) == (0, 50, "training")
    assert found["accuracy"] > 0.9 > 0.6 > found["baselines"]["prior"]["accuracy"]
    assert found["baselines"]["majority"]["accuracy"] == found["labels"]["question"]["n"] / 50
    assert found["intervals"]["macro_f1"]["value"] == pytest.approx(found["macro_f1"])
    assert list(found["strategy"]["labels"]) == ["exploration", "comforting", "action", "(none)"]
    assert found["in_framework"]["n"] == 50 - found["labels"]["other"]["n"]
    assert "Confusion" in tactful("bench", "planner", valid, "--planner", folder).out


def test_training_then_scoring_the_same_corpus_is_pointed_out(tactful, valid, tmp_path):
    assert "Saved the planner" in tactful("train", "planner", valid, "--out", tmp_path / "out").out
    assert "trained on this corpus" in tactful("bench", "planner", valid, "--planner", tmp_path / "out").err


def test_an_opening_turn_is_not_scored_and_consecutive_ones_are():
    turns = [Turn(speaker="helper", text=f"Turn {at}.", skill="question") for at in range(3)]
    cases = planning_cases([Dialogue(id="1", turns=turns)], None, "it")
    assert [case.before for case in cases] == [turns[:1], turns[:2]]


@pytest.mark.parametrize("planner", ["likelihood", "voting"])
def test_a_model_sees_only_earlier_turns(tactful, model, tmp_path, planner):
    turns = [Turn(speaker="client", text="Before."), Turn(speaker="coach", text="Unseen.", skill="question")]
    path = write(tmp_path / "a.jsonl", [Dialogue(id="1", topic="Unseen.", turns=turns)])
    assert json.loads(tactful("bench", "planner", path, "--planner", planner, "--json").out)["n"] == 1
    seen = "".join(map(whole, model.prompts))
    assert 'Seeker: "Before."' in seen and "Unseen" not in seen


def test_failed_turns_are_reported_and_resumed(tactful, model, valid, tmp_path):
    def flaky(prompt, options):
        if "landlord" in whole(prompt):
            raise ServiceError("down")
        return [-1.0] * len(options)

    command = ("bench", "planner", valid, "--count", 12, "--out", tmp_path / "plans", "--json")
    steady, model.lean = model.lean, flaky
    result = tactful(*command)
    found = json.loads(result.out)
    assert result.status == 1 and 0 < found["missing"] == 12 - found["n"]
    model.lean = steady
    assert json.loads(tactful(*command).out)["n"] == 12
    model.prompts.clear()
    assert tactful(*command).status == 0 and not model.prompts


def test_nothing_to_score_is_bad_input(tactful, valid, tmp_path):
    plain = write(tmp_path / "a.jsonl", [Dialogue(id="1", turns=[Turn(speaker="a", text="Hi")])])
    for arguments, message in {
        (plain,): "has a skill and a turn before it",
        (valid, "--planner", "none"): "chooses no skill",
        (valid, "--framework", "tutoring"): "no skill of the tutoring framework",
        (valid, "--planner", tmp_path): "holds no trained planner",
    }.items():
        result = tactful("bench", "planner", *arguments)
        assert result.status == 2 and message in result.err


def test_esconv_validation_has_its_known_number_of_turns(data):
    assert len(planning_cases(load(data / "esconv/valid.txt"), None, "valid.txt")) == 2621
