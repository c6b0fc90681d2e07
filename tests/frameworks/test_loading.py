import json
from collections import Counter

import pytest
import yaml

from tactful.errors import InputError
from tactful.frameworks import load_framework

SUPPORT = load_framework("support")


def test_support_has_the_six_skills_and_enough_topics():
    assert {key: list(each.skills) for key, each in SUPPORT.strategies.items()} == {
        "exploration": ["question", "restatement"],
        "comforting": ["reflection", "affirmation"],
        "action": ["suggestion", "information"],
    }
    assert len(set(SUPPORT.topics)) >= 200


def test_the_priors_add_up_to_the_counts_in_esconv(data):
    lines = (data / "esconv" / "train.txt").read_text().splitlines()
    counts = Counter(turn.get("strategy") for line in lines for turn in json.loads(line)["dialog"])
    assert sum(SUPPORT.skills["question"].prior) == counts["Question"]
    assert sum(SUPPORT.skills["information"].prior) == counts["Information"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data["agent"].update(gaol="x"), "agent.gaol: unknown key"),
        (lambda data: data.pop("setting"), "setting: this key is required"),
        (lambda data: data["table"][1].update(strategies=["acton"]), "table.1.strategies: 'acton'"),
        (lambda data: data["table"][0]["when"].update(distress="mild"), "table.0.when.distress: 'mild'"),
        (lambda data: data["user"].update(avoid=["("]), "user.avoid"),
        (lambda data: data["user"]["moves"]["answer"].update(after=["quiz"]), "user.moves.answer.after"),
        (lambda data: data.update(topics="absent.txt"), "topics: cannot read absent.txt"),
        (lambda data: data.update(version=2), "version"),
    ],
)
def test_a_broken_file_names_the_key(tmp_path, change, message):
    data = SUPPORT.model_dump()
    change(data)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(data))
    with pytest.raises(InputError) as caught:
        load_framework(tmp_path / "mine.yaml")
    assert message in str(caught.value) and "mine.yaml" in str(caught.value)


def test_a_topic_can_carry_private_parts():
    assert SUPPORT.split_topic("Rent | or not |Seeker: in debt | supporter: a tip") == (
        "Rent | or not",
        {"seeker": "in debt", "supporter": "a tip"},
    )
