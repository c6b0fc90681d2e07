import json
import re

import pytest

from tactful.training.classifier import train_classifier
from tests.scripted import ScriptedModel, whole
from tests.thinkers import WHY, saved, serve, talk, thinker


def reply(prompt, sampling):
    """With a plan, the corpus's own reply."""
    id = re.search(r"word(\w)x1", whole(prompt))[1]
    return f'Supporter: "Reply word{id}x4."' if "The skill for" in whole(prompt) else " So sorry, friend."


def prefers_the_corpus(prompt, options):
    text = whole(prompt)
    return [0.0, -5.0] if text.index("x4") < text.index("sorry") else [-5.0, 0.0]


@pytest.fixture
def bench(tactful, tmp_path, monkeypatch):
    def run(*options, say=reply):
        run.writer = ScriptedModel(say, prefers_the_corpus)
        serve(monkeypatch, run.writer, mind=thinker("Empathy"))
        return tactful(
            "bench", "responses", saved(tmp_path / "in.jsonl", [talk(id, 4) for id in "abc"]), *options
        )

    return run


def table(path, sorry, other):
    rows = [f"so sorry friend {n},{sorry}\nreply number {n},{other}\n" for n in range(12)]
    path.write_text("response_post,level\n" + "".join(rows))
    return path


def test_with_the_plan_against_without(bench):
    result = json.loads(bench("--planner", "thanos:mind", "--json").out)
    assert {name: each["value"] for name, each in result["wins"].items()} == dict.fromkeys(
        ["naturalness", "engagingness", "consistency", "specificity", "overall"], 1
    )
    assert [result[side][key]["value"] for side in ("planned", "plain") for key in ("bleu_2", "rouge_l")] == (
        pytest.approx([1, 1, 0, 0])
    )
    assert result["replies"][0]["explanation"] == WHY
    assert sum(WHY in whole(prompt) for prompt in bench.writer.prompts) == 3


def test_a_forced_skill_with_empathy_levels_and_other_labels(bench, tmp_path):
    (tmp_path / "epitome").mkdir()
    for name in ("interpretations", "explorations", "Emotional-Reactions-reddit"):
        table(tmp_path / "epitome" / f"{name}.csv", 2, 0)
    moods = table(tmp_path / "moods.csv", "sad", "calm")
    train_classifier([moods], tmp_path / "mood", "level", "response_post", embedder=None)
    options = ["--skill", "self disclosure", "--no-pairwise", "--empathy", tmp_path / "epitome"]
    options += ["--classifier", tmp_path / "mood"]
    result = json.loads(bench(*options, "--json").out)
    assert (result["skills"], result["wins"]) == ({"self_disclosure": 3}, {})
    labels = result["labels"]
    assert list(labels) == ["IP", "EX", "ER", "mood"]
    assert [labels["ER"][side]["difference"]["value"] for side in ("planned", "plain")] == [0, 2]
    assert [labels["mood"][side]["agreement"]["value"] for side in ("planned", "plain")] == [1, 0]
    assert re.search(r"mood: sad +0% +100% +0%", bench(*options).out)


def test_a_reply_that_shows_the_thought_is_never_scored(bench):
    result = bench("--planner", "thanos:mind", say=lambda *_: WHY)
    assert result.status == 1 and "no usable reply" in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--skill", "juggling"], "Unknown skill"),
        (["--skill", "empathy", "--planner", "thanos"], "not both"),
        (["--planner", "voting"], "no trained thanos"),
        (["--empathy", "nowhere"], "interpretations"),
    ],
)
def test_bad_options(bench, options, cause):
    result = bench(*options)
    assert result.status == 2 and cause in result.err
