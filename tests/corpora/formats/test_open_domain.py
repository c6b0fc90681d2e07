import json

import pytest

from tactful.corpora import load
from tactful.corpora.pairs import detokenised
from tactful.errors import InputError

A, B = "Speaker A", "Speaker B"
LABEL = {"skill": "Self-disclosure", "explanation": "I want to open up."}
RECORDS = {
    "skill_of_mind": {
        "dialogue": [{"speaker": A, "utter": "Hi."}, {"speaker": B, "utter": "Hello."}],
        "social_context_prompt": "Old friends.",
        "parsed_generation": [LABEL],
    },
    "dailydialog": {"dialog": ["Hi . ", " Hello ."], "act": [1, 1], "emotion": [0, 0]},
    "parlai": {
        "free_turker_utterance": "Hi.",
        "guided_turker_utterance": "Hello.",
        "dialog": [],
        "personas": [["i row."], ["i sing."]],
    },
    "hub": {
        "previous_utterance": [],
        "free_messages": ["Hi."],
        "guided_messages": ["Hello."],
        "personas": ["i sing."],
    },
    "prosocial": {
        "context": "Hi.",
        "response": "Hello.",
        "rots": ["Be kind."],
        "dialogue_id": 0,
        "response_id": 0,
    },
    "mutual": {
        "article": "m : Hi .",
        "options": ["f : No .", "f : Hello .", "f : A", "f : B"],
        "answers": "B",
    },
    "escot": {
        "original_data": {
            "dialog": [{"speaker": "seeker", "content": "Hi."}],
            "strategy": "Question",
            "response": "Hello.",
        },
        "cot_data": {"strategy_reason": "To begin."},
    },
}


def read(tmp_path, *records):
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return load(path)


@pytest.mark.parametrize("spell", [str, str.upper])
@pytest.mark.parametrize("name", RECORDS)
def test_each_layout(tmp_path, name, spell):
    [dialogue] = read(tmp_path, {spell(key): value for key, value in RECORDS[name].items()})
    assert [turn.text for turn in dialogue.turns] == ["Hi.", "Hello."]
    assert dialogue.turns[0].speaker != dialogue.turns[1].speaker


@pytest.mark.parametrize("name", RECORDS)
def test_a_broken_record_is_named(tmp_path, name):
    with pytest.raises(InputError, match="line 2"):
        read(tmp_path, RECORDS[name], dict.fromkeys(RECORDS[name], 7))


def test_the_published_dataset_labels_its_last_turn_as_model_labelled(tmp_path):
    [dialogue] = read(tmp_path, RECORDS["skill_of_mind"])
    assert [turn.skill for turn in dialogue.turns] == [None, "self_disclosure"]
    assert dialogue.turns[-1].meta["model_labelled"] == ["skill", "explanation"]
    assert dialogue.meta["social_context"] == "Old friends."


def test_prosocial_rows_join_by_dialogue_in_order(tmp_path):
    first = RECORDS["prosocial"]
    rows = [first | {"response_id": 1, "context": "More."}, first | {"dialogue_id": 1}, first]
    joined = read(tmp_path, *rows)
    assert [len(each.turns) for each in joined] == [4, 2] and joined[0].turns[2].text == "More."
    assert joined[0].turns[1].meta["rules_of_thumb"] == ["Be kind."]
    assert read(tmp_path, {key: [row[key] for row in rows] for key in first}) == joined


def test_a_photo_is_a_turn_of_text(tmp_path):
    messages = [
        {"message": "Look", "share_photo": False, "user_id": 1},
        {"message": "", "share_photo": True, "user_id": 1},
    ]
    turn = read(tmp_path, {"dialogue": messages, "photo_description": "A red\nkite"})[0].turns[-1]
    assert (turn.speaker, turn.text, turn.skill) == (B, "[Sharing Image] A red kite", "image_sharing")


def test_dailydialog_text_with_a_title_and_empty_lines(tmp_path, caplog):
    path = tmp_path / "dialogues.txt"
    path.write_bytes(b'\xef\xbb\xbfMy dialogues\r\n\r\nHi , you . __eou__ " Who " ? __eou__\r\n')
    assert [turn.text for turn in load(path)[0].turns] == ["Hi, you.", '" Who "?']
    assert "Skipped 1 without __eou__" in caplog.text


def test_detokenised():
    assert detokenised("I do n't know , it ’ s $ 5 ( or .5 ) .") == "I don't know, it's $5 (or .5)."


@pytest.mark.parametrize(
    ("name", "dialogues", "turns"),
    [
        ("chat/dailydialog.txt", 1000, 8069),
        ("chat/blended-skill-talk.json", 1, 14),
        ("chat/prosocial.json", 2, 10),
        ("skill-of-mind/sample.json", 10, 234),
    ],
)
def test_real_corpora(data, name, dialogues, turns):
    loaded = load(data / name)
    assert (len(loaded), sum(len(each.turns) for each in loaded)) == (dialogues, turns)
