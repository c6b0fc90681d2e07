import json

import pytest

from tactful import load
from tests.corpora.samples import said, saved

TURNS = [
    ("supporter", "Hello?", "question"),
    ("seeker", "Hi", None),
    ("seeker", "Bad day", None),
    ("supporter", "Bye", "other"),
]


def record(seeker, supporter, question, other, original):
    names = {"seeker": seeker, "supporter": supporter, "question": question, "other": other}
    dialog = []
    for speaker, text, skill in TURNS:
        label = {"strategy": names[skill]} if skill else {}
        rest = {"content": f"{text}\n", "annotation": label} if original else {"text": text, **label}
        dialog.append({"speaker": names[speaker], **rest})
    return {"situation": "Work", "emotion_type": "anger", "dialog": dialog}


@pytest.mark.parametrize(
    "value",
    [
        [record("seeker", "supporter", "Question", "Others", True)],
        [record("speaker", "listener", "Questions", "Other", True)],
        record("usr", "sys", "Question", "Others", False),
        {"text": json.dumps(record("usr", "sys", "question", "OTHERS", False))},
    ],
)
def test_every_layout_reads_the_same(tmp_path, value):
    [dialogue] = load(saved(tmp_path / "a.txt", [value]))
    assert said([dialogue]) == [TURNS]
    assert [turn.strategy for turn in dialogue.turns] == ["exploration", None, None, None]
    assert (dialogue.topic, dialogue.meta) == ("Work", {"emotion_type": "anger"})


def test_the_real_files(data):
    skills = {"question", "restatement", "reflection", "affirmation", "suggestion", "information"}
    for name, count in {"valid.txt": 195, "original-layout.json": 45, "failed.json": 40}.items():
        dialogues = load(data / "esconv" / name)
        turns = [turn for each in dialogues for turn in each.turns]
        assert len(dialogues) == count
        assert {turn.speaker for turn in turns} == {"seeker", "supporter"}
        assert {turn.skill for turn in turns} == {*skills, "self_disclosure", "other", None}
