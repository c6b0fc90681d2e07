from tactful import load
from tests.corpora.samples import said, saved


def test_a_strategy_belongs_to_the_next_reply(tmp_path, caplog):
    content = [
        {"User": "I moved away."},
        {"AI Strategy": "Emotional Validation", "AI": "That is hard."},
        {"AI Strategy": "Offer Hope"},
        {"AI": "It gets easier."},
        {"Narrator": "Later"},
        {"AI": "Bye."},
    ]
    [dialogue] = load(
        saved(tmp_path / "a.json", [[{"scene": "Moving", "description": "I moved", "content": content}]])
    )
    assert said([dialogue])[0] == [
        ("seeker", "I moved away.", None),
        ("supporter", "That is hard.", "emotional_validation"),
        ("supporter", "It gets easier.", "offer_hope"),
        ("supporter", "Bye.", None),
    ]
    assert (dialogue.topic, dialogue.meta) == ("I moved", {"scene": "Moving"})
    assert "Skipped 1 entries" in caplog.text
