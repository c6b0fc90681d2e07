import json
import re

import pytest

from tests.scripted import ScriptedModel, whole
from tests.thinkers import annotated, saved, serve, talk, thinker


@pytest.fixture
def corpus(tmp_path):
    labels = {"a": "empathy", "b": "empathy", "c": "ethics", "d": "mentoring"}
    return saved(tmp_path / "gold.jsonl", [annotated(id, skill) for id, skill in labels.items()])


def offered(prompt):
    return re.search(r"one of: (.*)\.", whole(prompt))[1].split(", ")


def test_accuracy_checklist_and_all(tactful, corpus, monkeypatch):
    def lean(prompt, options):  # one "no" for a, and all "no" for d
        no = "worddx1" in whole(prompt) or ("wordax1" in whole(prompt) and "much the same" in whole(prompt))
        return [-5.0, 0.0] if no else [0.0, -5.0]

    ours = thinker(lambda text: "Ethics" if "wordcx1" in text else "Empathy")
    serve(monkeypatch, ours, base=thinker("Mentoring"), judge=ScriptedModel(lean=lean, name="judge"))
    command = ["bench", "thanos", corpus, "--against", "base", "--judge", "judge"]
    result = json.loads(tactful(*command, "--json").out)
    assert (result["n"], result["skills"], result["judge"]) == (4, 39, "judge")
    assert [result[key]["value"] for key in ("accuracy", "explanation", "all")] == pytest.approx(
        [0.75, 0.7, 0.5]
    )
    assert result["checklist"]["semantic_similarity"]["value"] == 0.5
    assert (result["majority"]["accuracy"]["value"], result["against"]["lead"]["value"]) == (0.5, 0.5)
    assert not any(re.search("x4|help with", whole(prompt)) for prompt in ours.prompts)
    assert re.search(r"Always empathy +50.0%.*All five, and the skill +50.0%", tactful(*command).out, re.S)


def test_hints_hold_the_right_skill_in_no_fixed_place(tactful, tmp_path, monkeypatch):
    model = thinker("Ethics")
    serve(monkeypatch, model)
    corpus = saved(tmp_path / "gold.jsonl", [annotated(str(n), "ethics") for n in range(8)])
    assert tactful("bench", "thanos", corpus, "--hints", 5, "--no-checklist").status == 0
    lists = [offered(prompt) for prompt in model.prompts]
    assert {len(set(each)) for each in lists} == {5} and len({each.index("Ethics") for each in lists}) > 1
    assert tactful("bench", "thanos", corpus, "--hints", 40).status == 2


def test_peoples_labels_need_no_explanation_and_silence_is_wrong(tactful, tmp_path, monkeypatch):
    serve(monkeypatch, ScriptedModel(lambda *_: ""))
    corpus = saved(tmp_path / "gold.jsonl", [talk(skills=["other", "question", "other"])])
    result = json.loads(tactful("bench", "thanos", corpus, "--json").out)
    assert (result["skills"], result["unanswered"], result["accuracy"]["value"]) == (2, 2, 0)
    assert result["all"] is None and result["judge"] is None


def test_a_filter_that_keeps_nothing_says_so(tactful, corpus, monkeypatch):
    serve(monkeypatch, thinker("Ethics"))
    result = tactful("bench", "thanos", corpus, "--min-quality", 4)
    assert result.status == 2 and "Lower --min-quality" in result.err
