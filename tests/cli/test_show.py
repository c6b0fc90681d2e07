import pytest

from tactful import Decision, Dialogue, Turn

HOSTILE = "[red]x[/nope] \x1b[2J\x1b]0;title\x07 \x9b1m \u202eback\rover\n  supporter [forged]"


@pytest.fixture
def corpus(tmp_path):
    decisions = [
        Decision(question="skill", choice="b", method="likelihood", probabilities={"a": 0.25, "b": 0.75}),
        Decision(
            question="calm", choice="no", method="voting", votes={"no": 7}, score=-1, explanation=HOSTILE
        ),
    ]
    turns = [
        Turn(speaker="seeker", text=HOSTILE),
        Turn(speaker="supporter", text="Why?", strategy="exploration", skill="question", decisions=decisions),
    ]
    dialogues = [
        Dialogue(id=name, framework="support", topic=HOSTILE, turns=turns) for name in ("one", "two")
    ]
    (tmp_path / "manifest.json").write_text('{"format_version": 1}')
    (tmp_path / "dialogues.jsonl").write_text("".join(each.model_dump_json() + "\n" for each in dialogues))
    return tmp_path


def test_text_is_never_markup_or_terminal_codes(tactful, corpus):
    out = tactful("show", corpus, "--decisions").out
    assert r"[red]x[/nope] \x1b[2J\x1b]0;title\x07 \x9b1m \u202eback\rover" in out
    assert out.replace("\n", "").isprintable() and "\n  supporter [forged]" not in out


def test_decisions_are_shown_on_request(tactful, corpus):
    plain, full = tactful("show", corpus).out, tactful("show", corpus, "--decisions").out
    assert "  supporter [exploration / question]\n    Why?\n" in plain and "likelihood" not in plain
    assert (
        "skill = b (likelihood): b 0.75, a 0.25" in full and "calm = no (voting, score -1.00): no 7" in full
    )


def test_choosing_dialogues(tactful, corpus):
    assert "two:" not in tactful("show", corpus, "--count", 1).out
    assert tactful("show", corpus, "--id", "two").out.startswith("two:")
    status, _, err = tactful("show", corpus, "--id", "three")
    assert status == 2 and "no dialogue 'three'" in err


def test_any_corpus(tactful, data):
    assert (
        "supporter [exploration / question]" in tactful("show", data / "esconv/valid.txt", "--count", 3).out
    )
