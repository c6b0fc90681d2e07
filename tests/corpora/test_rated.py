import json
from collections import Counter

import pytest

from tactful.corpora.rated import read_rated
from tactful.errors import InputError


def read(tmp_path, content, name="ratings.json"):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return read_rated(tmp_path / name)


def test_fed_has_two_levels_and_ratings_that_do_not_apply(tmp_path):
    ratings = {"Overall": [1, 4], "Error recovery": ["N/A (none)", 2], "Depth": ["N/A"]}
    item = {"context": "User: Hi.\nSystem: Hello.\nUser: Well?", "annotations": ratings}
    turn, dialogue = read(tmp_path, [item | {"response": "System: Yes."}, item])
    assert (turn.level, turn.turns[-1].text, dialogue.level, len(dialogue.turns)) == (
        "turn",
        "Yes.",
        "dialogue",
        3,
    )
    assert turn.ratings == {"overall": 2.5, "error_recovery": 2}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ([{"Context": "Hi .|||Well ?", "Response": "I do n't .", "HumanScores": "[1, 4]"}], "grade.json"),
        (
            [
                {
                    "source": "Hi . \n Well ?\n\n",
                    "context": "a",
                    "system_output": "I don't.",
                    "scores": {"overall": 2.5},
                }
            ],
            "usr.json",
        ),
        (
            "My ratings\n\nCONTEXT;Response;Score\nHi.|||Well?;I don't.;2,5\n;;\nHi.;Unrated.;\nTotal;;2,5\n",
            "own.csv",
        ),
    ],
)
def test_other_layouts_read_alike(tmp_path, content, name):
    [item] = read(tmp_path, content, name)
    assert [turn.text for turn in item.turns] == ["Hi.", "Well?", "I don't."]
    assert (item.level, item.speaker, item.ratings) == ("turn", item.turns[-1].speaker, {"overall": 2.5})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([], "holds no rated"),
        ([{"text": "Hi."}], "line 1: a rated item needs"),
        ([{"context": "Hi.", "response": "Yes.", "score": "good"}], "line 1: .*good"),
    ],
)
def test_bad_files_say_why(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(("name", "turns"), [("grade", 1200), ("usr-topicalchat", 360)])
def test_the_real_files(data, name, turns):
    assert Counter(item.level for item in read_rated(data / f"ratings/{name}.json")) == {"turn": turns}
