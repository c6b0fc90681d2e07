import json

import pytest

from tactful.corpora import load
from tactful.corpora.gaps import duplicates, find_gaps
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError


def dialogue(*texts, id="d"):
    return Dialogue(
        id=id, turns=[Turn(speaker=("pupil", "teacher")[at % 2], text=t) for at, t in enumerate(texts)]
    )


def texts(turns):
    return [turn.text for turn in turns]


def test_only_the_roles_turns_over_the_length_are_removed_and_the_window_ends_with_the_dialogue():
    [gap] = find_gaps([dialogue("a b c", "d e f", "g", "h i", "j")], "Teacher", 2, 2)
    assert (gap.id, gap.original, texts(gap.before), texts(gap.after)) == (
        "d:2",
        "d e f",
        ["a b c"],
        ["g", "h i"],
    )


@pytest.mark.parametrize("mark", ["[gap]", " [GAP] ", "{missing part}", "[missing turn]"])
def test_marks_take_the_place_of_the_length_rule(mark):
    first, second = find_gaps([dialogue(mark, "long " * 50, mark)], None, 30, 2)
    assert (first.speaker, first.original, len(first.after), second.id) == ("pupil", None, 1, "d:3")


def test_nothing_to_fill_says_what_to_do(caplog):
    with pytest.raises(InputError, match="--min-words"):
        find_gaps([dialogue("Hello.", "I think [gap] so.")], None, 30, 2)
    assert "A gap is a whole turn" in caplog.text


def test_duplicates_name_their_first_copy():
    assert duplicates([dialogue("a b"), dialogue("a  b", id="e"), dialogue("a", "b", id="f")]) == {"e": "d"}


@pytest.mark.parametrize(
    "content",
    [
        "Topic: tides\nAnn: Why?\nBo: [gap]\nAnn: I see: the moon.\n",
        "\ufeffMy notes\r\n\r\ntopic : tides\r\n\r\nANN:Why?\r\n**Bo:** [gap]\r\nann: I see: the\r\n  moon.",
    ],
)
def test_a_typed_transcript_is_read(tmp_path, content):
    (tmp_path / "mine.txt").write_bytes(content.encode())
    [read] = load(tmp_path / "mine.txt")
    assert (read.topic, texts(read.turns)) == ("tides", ["Why?", "[gap]", "I see: the moon."])
    assert [turn.speaker for turn in read.turns] == ["ann", "bo", "ann"]


def test_rows_with_text_keys_are_read_in_numeric_order(tmp_path):
    rows = sorted(map(str, range(12)))
    columns = {
        "topic": {"0": "N/A"},
        "role": dict.fromkeys(rows, "Explainer"),
        "turn": {row: row for row in rows},
    }
    (tmp_path / "eli5.json").write_text(json.dumps(columns))
    [read] = load(tmp_path / "eli5.json")
    assert (read.topic, texts(read.turns)) == (None, list(map(str, range(12))))


def test_a_broken_rewired_turn_is_reported_with_its_file(tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps([{"data": {"dialogue": [{"author": "Explainer"}]}}]))
    with pytest.raises(InputError, match=r"bad\.json, line 1: 'text' is missing"):
        load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("name", "counts"), [("rewired", (130, 743, 0)), ("eli5", (255, 615, 9)), ("wikidialog", (255, 330, 0))]
)
def test_the_papers_corpora(data, name, counts):
    dialogues = load(data / name)
    assert (len(dialogues), len(find_gaps(dialogues, None, 30, 2)), len(duplicates(dialogues))) == counts
