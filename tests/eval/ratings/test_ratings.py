import csv
import json
from xml.etree import ElementTree

import pytest

from tactful.eval.ratings.summary import krippendorff_alpha
from tests.corpora.samples import made_up, saved, talk


@pytest.fixture
def make(tactful, tmp_path):
    """Writes tasks for a corpus whose replies say `good` and one whose replies say `poor`."""

    def corpus(word, speakers):
        skills = ["question", "suggestion"]
        dialogues = [
            talk(f"origin{n}", f"Hi {n}", word, "And?", word, skills=skills, speakers=speakers, topic=f"t{n}")
            for n in range(6)
        ]
        return saved(tmp_path / f"{speakers[1]}.jsonl", dialogues)

    def run(*options):
        ours, theirs = corpus("good", ("seeker", "supporter")), corpus("poor", ("usr", "helper"))
        (tmp_path / "rubric.yaml").write_text("criteria: {warmth: 'Worth $5 <b>& more'}")
        options = ["--against", theirs, "--rubric", tmp_path / "rubric.yaml", *options]
        assert tactful("ratings", "tasks", ours, "--out", tmp_path / "out", *options).status == 0
        return json.loads((tmp_path / "out/tasks.json").read_text())

    return run


@pytest.fixture
def read(tactful, tmp_path):
    def run(tasks, raters, field="rate_warmth"):
        for task in tasks:
            task["annotations"] = [
                {
                    "completed_by": n,
                    "result": [{"from_name": field, "value": {"choices": [rate(task["data"])]}}],
                }
                for n, rate in enumerate(raters, 1)
            ] + [{"completed_by": 9, "was_cancelled": True, "result": []}]
        return tactful(
            "ratings", "read", tmp_path / "out", saved(tmp_path / "results.json", [tasks]), "--json"
        )

    return run


def good_side(data):
    return "Left" if data["left"][1]["text"] == "good" else "Right"


def test_tasks_are_blinded_balanced_and_paired_by_topic(make, tmp_path):
    tasks = make()
    assert not any(word in json.dumps(tasks) for word in ("supporter", "helper", "origin", "question"))
    assert sorted(good_side(task["data"]) for task in tasks) == ["Left"] * 3 + ["Right"] * 3
    assert all(task["data"]["left"][0] == task["data"]["right"][0] for task in tasks)
    values = [each.get("value", "") for each in ElementTree.parse(tmp_path / "out/config.xml").iter()]
    assert [value for value in values if "$" in value] == ["$left", "$right"]
    assert any(value.endswith("5 <b>& more") for value in values)


def test_pairwise_results_are_unblinded(make, read):
    found = json.loads(read(make(), [good_side, good_side, lambda data: "Tie"]).out)
    warmth = found["questions"]["warmth"]
    assert (found["raters"], found["rated"]) == (["1", "2", "3"], 6)
    assert (warmth["wins"], warmth["ties"], warmth["losses"]) == (12, 6, 0)
    assert warmth["win_rate"]["value"] == pytest.approx(5 / 6)
    assert warmth["confusion"][1] == {"raters": ["1", "3"], "counts": [[0, 0, 6], [0, 0, 0], [0, 0, 0]]}


def test_likert_results_from_json_or_a_table(make, read, tactful, tmp_path):
    def level(data):
        return "5. Fully" if data["dialogue"][1]["text"] == "good" else "2. Slightly"

    tasks = make("--kind", "likert")
    found = json.loads(read(tasks, [level, level]).out)
    warmth = found["questions"]["warmth"]
    assert ([each["value"] for each in warmth["means"].values()], warmth["alpha"]) == ([5, 2], 1)
    with (tmp_path / "results.csv").open("w", newline="") as file:
        rows = [[n, task["data"]["item"], level(task["data"])[0]] for task in tasks for n in (1, 2)]
        csv.writer(file, delimiter=";").writerows(
            [["Our ratings"], ["Annotator", "Item", "rate_warmth"], *rows]
        )
    assert (
        json.loads(tactful("ratings", "read", tmp_path / "out", tmp_path / "results.csv", "--json").out)
        == found
    )
    assert "Krippendorff" in tactful("ratings", "read", tmp_path / "out", tmp_path / "results.csv").out


def test_skill_choices_are_compared_with_the_labels(make, read):
    tasks = make("--kind", "skill", "--count", 4)
    assert all(task["data"]["dialogue"][-1]["author"] == "User" for task in tasks)
    skill = json.loads(read(tasks, [lambda data: "question"], "rate_skill").out)["questions"]["skill"]
    assert [each["value"] for each in skill["agreement"].values()] == [0.5, 0.5]
    assert skill["confusion"] == [{"raters": ["1", "corpus label"], "counts": [[4, 4], [0, 0]]}]
    assert skill["alpha"] is None


def test_wrong_results_are_refused(make, read):
    tasks = make()
    assert "'Maybe' is not one of" in read(tasks, [lambda data: "Maybe"]).err
    assert "holds no ratings" in read(tasks, []).err
    tasks[0]["data"]["item"] = "other"
    assert "is not in key.json" in read(tasks, [good_side]).err


def test_a_key_is_never_overwritten(make, tactful, tmp_path):
    make()
    key = (tmp_path / "out/key.json").read_text()
    assert (
        tactful(
            "ratings", "tasks", saved(tmp_path / "new.jsonl", made_up(2)), "--out", tmp_path / "out"
        ).status
        == 2
    )
    assert (tmp_path / "out/key.json").read_text() == key


def test_alpha_of_krippendorffs_own_example():
    rows = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    given = {
        str(n): {str(at): int(mark) - 1 for at, mark in enumerate(row) if mark != "."}
        for n, row in enumerate(rows)
    }
    assert krippendorff_alpha(given, 5, ordinal=False) == pytest.approx(0.743, abs=0.001)
    assert krippendorff_alpha(given, 5, ordinal=True) == pytest.approx(0.815, abs=0.001)
