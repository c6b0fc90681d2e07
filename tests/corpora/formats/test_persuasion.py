import pytest

from tactful.corpora import load
from tactful.errors import InputError


def test_sentences_join_into_turns(tmp_path):
    (tmp_path / "a.csv").write_text(
        ",B2,B4,Turn,Unit,er_label_1,Annotated_emotion_id\n"
        "0,x,0,1,Good.,acknowledgement,joyful\n"
        "1,x,0,1,Children go hungry.,emotion-appeal,sad\n"
        "2,x,0,0,Hello.,greeting,content\n"
        "3,x,1,0,Hi.,,\n"
    )
    [dialogue] = load(tmp_path / "a.csv")
    assert [(turn.speaker, turn.text, turn.skill) for turn in dialogue.turns] == [
        ("persuader", "Hello.", "greeting"),
        ("persuadee", "Hi.", None),
        ("persuader", "Good. Children go hungry.", "emotion_appeal"),
    ]
    assert [turn.meta for turn in dialogue.turns] == [
        {"persuasive": "no", "emotion": "content", "empathetic": "no"},
        {},
        {"persuasive": "yes", "emotion": "sad", "empathetic": "yes"},
    ]


def test_an_unknown_role_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("B2,B4,Turn,Unit\nx,2,0,Hello.\n")
    with pytest.raises(InputError, match=r"line 2: .* B4 must be 0"):
        load(tmp_path / "a.csv")


def test_the_real_corpus(data):
    assert len(load(data / "persuasion/full_dialog.csv")) == 1017
    turns = [turn for each in load(data / "persuasion/emotions.csv") for turn in each.turns]
    assert sum("emotion" in turn.meta for turn in turns) == 3998
