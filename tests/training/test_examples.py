import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.training.examples import read_examples
from tests.labelled import write


def pairs(path, label=None, text=None):
    return [(each.text, each.label) for each in read_examples(path, label, text)[1]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,label\n"Hi, you",2\nGo,-2\n'),
        ("a.csv", "\ufeffMy ratings\r\n\r\nLABEL;Text\r\n2,0;Hi, you\r\n;\r\n-2 ;Go\r\nN/A;Unrated\r\n"),
        ("a.csv", 'text,label\n"Hi, you",2E+00\nGo,\u2212\uff12.\nBroken,#DIV/0!\n'),
        ("a.tsv", "Utterance\tLabel\nHi, you\t2.0\nGo\t-2\n"),
        ("a.jsonl", '{"text": "Hi, you", "label": 2, "tags": []}\n{"text": "Go", "label": -2.0}\n'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_text(content, newline="")
    assert pairs(tmp_path / name) == [("Hi, you", "2"), ("Go", "-2")]


@given(
    st.lists(
        st.tuples(st.text('ab ,;"\n|é', min_size=1).map("x{}x".format), st.sampled_from(["0", "no"])),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
)
def test_any_texts_come_back(tmp_path, rows, separator):
    with (tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("Said", "Rude"), *rows])
    assert pairs(tmp_path / "a.csv", "rude", "said") == rows


def test_zero_and_false_are_labels(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"text": "a", "label": 0}, {"text": "b", "label": False}]))
    assert pairs(tmp_path / "a.json") == [("a", "0"), ("b", "false")]


def test_rows_of_one_dialogue_share_a_group(tmp_path):
    (tmp_path / "a.csv").write_text("Dialogue ID,text,label\n1,a,x\n,b,x\n2,a,y\n")
    first, second, third = read_examples(tmp_path / "a.csv", None, None)[1]
    assert first.group == second.group != third.group


def test_a_corpus_gives_skills_or_any_label_of_its_turns(tmp_path):
    turns = [
        Turn(speaker="a", text="Hi", meta={"Polite": True}),
        Turn(speaker="b", text="Why?", skill="question"),
    ]
    path = write(tmp_path / "a.jsonl", [Dialogue(id="1", turns=turns)])
    assert pairs(path) == [("Why?", "question")]
    assert pairs(path, "polite") == [("Hi", "true")]
    with pytest.raises(InputError, match="Give --label one of: 'polite', 'skill'"):
        pairs(path, "rude")


@pytest.mark.parametrize(
    ("content", "label", "message"),
    [
        ("text,mood\nHi,glad\n", None, "name the label's column with --label .*'mood'"),
        ("text,mood\nHi,glad\n", "tone", "no column 'tone'.*'mood'"),
        ("said,label\nHi,glad\n", None, "name the text's column with --text"),
        ("text,label\n", None, "no rows of data"),
        ("text,label\nHi,\n", None, "No row"),
        (f"text,label\nHi,{'long ' * 50}\n", None, "line 2: 'label' holds a long text"),
    ],
)
def test_an_unclear_table_names_the_cause(tmp_path, content, label, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        pairs(tmp_path / "a.csv", label)
