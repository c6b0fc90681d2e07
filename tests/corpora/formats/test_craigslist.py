import json

from tactful.corpora import load

ITEM = {"Title": "Desk", "Price": 100, "Description": ["Oak.", "One drawer."]}
SIDES = [{"personal": {"Role": role, "Target": 70}, "item": ITEM} for role in ("seller", "buyer")]


def test_clicks_are_not_turns(tmp_path, caplog):
    events = [
        {"action": "Message ", "agent": 1, "data": "Hi ", "metadata": {"intent": "intro"}},
        {"action": "message", "agent": 0, "data": "$90?", "metadata": {"intent": "init-price"}},
        {"action": "offer", "agent": 0, "data": {"price": 90.0}},
        {"action": "accept", "agent": 1, "data": None},
    ]
    records = [{"uuid": "C1", "scenario": {"kbs": SIDES}, "events": each} for each in (events, events[2:])]
    (tmp_path / "dev.json").write_text(json.dumps(records))
    [dialogue] = load(tmp_path / "dev.json")
    assert [(turn.speaker, turn.text, turn.skill, turn.meta["negotiating"]) for turn in dialogue.turns] == [
        ("buyer", "Hi", "intro", "no"),
        ("seller", "$90?", "init_price", "yes"),
    ]
    assert (dialogue.topic, dialogue.end_reason) == ("Desk", "accepted")
    assert (dialogue.meta["price"], dialogue.meta["final_price"]) == (100, 90)
    assert "Skipped 1 with no message" in caplog.text


def test_lines_with_strategies(tmp_path):
    record = {"item_name": "bike", "seller_item_description": "Red.", "seller_price": 50, "buyer_price": 30}
    turns = [{"speaker": "sys", "text": "30?", "strategy": "propose"}, {"speaker": "usr", "text": "No."}]
    (tmp_path / "a.txt").write_text(json.dumps(record | {"dialog": turns}))
    assert [(turn.speaker, turn.meta) for turn in load(tmp_path / "a.txt")[0].turns] == [
        ("buyer", {"negotiating": "yes"}),
        ("seller", {}),
    ]


def test_the_real_corpus(data):
    dialogues = load(data / "craigslist/dev.json")
    assert (len(dialogues), sum(len(each.turns) for each in dialogues)) == (625, 4695)
