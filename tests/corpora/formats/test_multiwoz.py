import json
import zipfile

import pytest

from tactful.corpora import load
from tactful.errors import InputError

SAID = ["I 'd like a cheap hotel .", "How long ?", "Two nights , please .", "Booked .", "Thanks !", "Bye ."]
CHEAP = {"hotel-pricerange": ["cheap"]}
BOOKED = CHEAP | {"hotel-bookstay": ["2"]}


def version_1():
    def state(stay):
        semi = {"pricerange": "cheap", "area": "dontcare", "name": "not mentioned"}
        return {"metadata": {"hotel": {"semi": semi, "book": {"booked": [], "stay": stay}}}}

    acts = [{"dialog_act": {act: []}} for act in ("Hotel-Inform", "Hotel-Inform", "general-thank")]
    notes = [each for pair in zip(acts, map(state, ["", "2", "2"]), strict=True) for each in pair]
    log = [{"text": text} | note for text, note in zip(SAID, notes, strict=True)]
    return json.dumps({"A1.json": {"goal": {}, "log": log}})


def version_2():
    texts = ["I'd like a cheap hotel.", "How long?", "Two nights, please.", "Booked.", "Thanks!", "Bye."]
    turns = [{"speaker": "SYSTEM", "utterance": text, "frames": []} for text in texts]
    for at, intent, slots in [(0, "find_hotel", CHEAP), (2, "book_hotel", BOOKED), (4, "NONE", BOOKED)]:
        frame = {"service": "hotel", "state": {"active_intent": intent, "slot_values": slots}}
        turns[at] |= {"speaker": "USER", "frames": [frame]}
    return json.dumps([{"dialogue_id": "A1.json", "services": ["hotel"], "turns": turns}])


def test_both_versions_read_alike(tmp_path):
    (tmp_path / "data.json").write_text(version_1())
    (tmp_path / "dialogues.json").write_text(version_2())
    with zipfile.ZipFile(tmp_path / "woz.zip", "w") as archive:
        archive.writestr("woz/ontology.json", '{"hotel-area": ["east"]}')
        archive.writestr("woz/data.json", version_1())
    [dialogue] = load(tmp_path / "data.json")
    assert load(tmp_path / "dialogues.json") == load(tmp_path / "woz.zip") == [dialogue]
    assert (dialogue.id, dialogue.turns[0].text) == ("A1", "I'd like a cheap hotel.")
    assert [turn.meta for turn in dialogue.turns[::2]] == [
        {"slots": CHEAP, "new_slots": ["hotel-pricerange"]},
        {"slots": BOOKED, "new_slots": ["hotel-bookstay"]},
        {"slots": {}, "new_slots": []},
    ]


def test_damage_is_named(tmp_path):
    (tmp_path / "woz.zip").write_bytes(b"PK\3\4 cut short")
    with pytest.raises(InputError, match="not a zip archive"):
        load(tmp_path / "woz.zip")
    (tmp_path / "data.json").write_text(version_1().replace('"text": "Bye ."', '"txt": "Bye ."'))
    with pytest.raises(InputError, match=r"dialogue A1\.json: 'text' is missing"):
        load(tmp_path / "data.json")


def test_the_real_corpus(data):
    dialogues = load(data / "multiwoz")
    assert (len(dialogues), sum(len(each.turns) for each in dialogues)) == (1005, 14790)
