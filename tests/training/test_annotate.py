import json

import pytest

from tactful.corpora import load
from tactful.dialogue import Decision
from tactful.models import Capabilities
from tactful.training.targets import cut, explained
from tests.scripted import ScriptedModel, whole
from tests.thinkers import WHY, saved, serve, talk, thinker


@pytest.fixture
def annotate(tactful, tmp_path, monkeypatch):
    def run(dialogues, *options, model=None, **models):
        serve(monkeypatch, model or thinker("Empathy", capabilities=Capabilities()), **models)
        return tactful(
            "annotate", saved(tmp_path / "in.jsonl", dialogues), "--out", tmp_path / "out", *options
        )

    return run


def test_sub_dialogues_have_four_turns_or_more_and_end_on_one_side():
    assert [target.id for target in cut([talk(length=7)])] == ["d:4", "d:6"]
    assert [target.id for target in cut([talk(length=7)], "Seeker")] == ["d:5", "d:7"]
    assert [target.id for target in cut([talk(length=8, skills=["a", None, "b"])])] == ["d:6"]
    assert [target.id for target in cut([talk(length=7, meta={"ends_with_target": True})])] == ["d:7"]


def test_the_model_labels_in_hindsight_and_sees_no_later_turn(annotate, tmp_path):
    model = thinker("Empathy", capabilities=Capabilities())
    assert annotate([talk(length=5, topic="A lost cat")], model=model).status == 0
    [record] = load(tmp_path / "out")
    assert (record.id, len(record.turns), record.turns[-1].skill) == ("d:4", 4, "empathy")
    meta = {"explanation": WHY, "model_labelled": ["skill", "explanation"], "annotator": "scripted"}
    assert record.turns[-1].meta == meta
    shown = whole(model.prompts[0])
    assert "A lost cat" in shown and "reply: Reply worddx4." in shown and "worddx5" not in shown


@pytest.mark.parametrize(
    ("options", "skill", "by_model"),
    [((), "question", ["explanation"]), (("--relabel",), "empathy", ["skill", "explanation"])],
)
def test_peoples_labels_are_kept(annotate, tmp_path, options, skill, by_model):
    annotate([talk(length=4, skills=["other", "question"])], *options)
    turn = load(tmp_path / "out")[0].turns[-1]
    assert (turn.skill, turn.meta["model_labelled"]) == (skill, by_model)


def test_a_planners_label_is_not_passed_off_as_a_persons(annotate, tmp_path):
    dialogue = talk(length=4, skills=["other", "question"])
    dialogue.turns[-1].decisions.append(Decision(question="skill", choice="question", method="likelihood"))
    annotate([dialogue])
    assert load(tmp_path / "out")[0].turns[-1].meta["model_labelled"] == ["skill", "explanation"]


def test_a_larger_count_resumes_and_other_input_is_refused(annotate, tmp_path):
    dialogues = [talk(str(n)) for n in range(3)]
    annotate(dialogues, "--count", 2)
    outcome = json.loads(annotate(dialogues, "--json").out)
    assert (outcome["done"], outcome["new"]) == (6, 4)
    assert len({target.id for target in explained(load(tmp_path / "out"))}) == 6
    refused = annotate(dialogues[:2])
    assert refused.status == 2 and "other settings" in refused.err


def test_an_unusable_answer_fails_its_item_and_is_tried_again(annotate):
    mute = ScriptedModel(lambda *_: "", capabilities=Capabilities())
    assert annotate([talk(length=4)], model=mute).status == 1
    assert annotate([talk(length=4)]).status == 0


def test_the_quality_filter_rates_each_dialogue_once(annotate, tmp_path):
    def lean(prompt, options):
        best = 4 if "wordgood" in whole(prompt) else 0
        return [0.0 if at == best else -20.0 for at in range(len(options))]

    judge = ScriptedModel(lean=lean)
    assert annotate([talk("good"), talk("bad")], "--min-quality", 4, "--judge", "j", j=judge).status == 0
    records = load(tmp_path / "out")
    assert {target.source for target in explained(records) + cut(records)} == {"good"}
    assert [round(each.meta["quality"]) for each in records] == [1, 1, 5, 5]
    assert judge.usage.requests == 2


def test_short_dialogues_are_refused(annotate, tmp_path):
    result = annotate([talk(length=3)])
    assert result.status == 2 and "4 or more turns" in result.err and not (tmp_path / "out").exists()
