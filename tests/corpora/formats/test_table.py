import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful import InputError, load
from tests.corpora.samples import said

WANTED = [
    [
        ("seeker", "Bad day, again", None),
        ("supporter", "Why?", "question"),
        ("supporter", "Rest", "suggestion"),
    ],
    [("seeker", "Hi", None)],
]
ROWS = [
    ["dialogue_id", "speaker", "text", "skill"],
    *([str(id), who, text, skill or ""] for id, turns in enumerate(WANTED, 1) for who, text, skill in turns),
]


def read(tmp_path, content, name="a.csv", **columns):
    (tmp_path / name).write_bytes(content.encode())
    return load(tmp_path / name, columns=columns)


def written(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        written(ROWS),
        written(ROWS, ";"),
        "\ufeffOur study, 2024\n\n" + written([*ROWS[:2], [""] * 4, *ROWS[2:]], "\t"),
        written([*ROWS[:4], ROWS[0], ROWS[4]]),
        "Conversation ID;Role;Utterance;Strategy\n1;Seeker;Bad day, again;\n;SUPPORTER ;Why?;Question\n"
        ";Supporter:;Rest;Providing Suggestions\n2;seeker;Hi\n",
        "chat|turn|who|message|skill\n1|10|supporter|Rest|suggestion\n2|1|seeker|Hi|\n"
        "1|2|supporter|Why?|question\n1|1|seeker|Bad day, again|\n",
    ],
    ids=range(6),
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_every_form_reads_the_same(tmp_path, text, name):
    dialogues = read(tmp_path, text, name)
    assert said(dialogues) == WANTED
    assert [turn.strategy for turn in dialogues[0].turns] == [None, "exploration", "action"]


def test_a_workbook_with_a_cover_sheet(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    for row in [["Our study"], [], ROWS[0], *([int(row[0]), *row[1:]] for row in ROWS[1:])]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert said(load(tmp_path / "a.xlsx")) == WANTED


def test_columns_can_be_named_and_the_rest_are_kept(tmp_path):
    [dialogue] = read(
        tmp_path,
        "Case,Person,Said,Mood\n7,a,Hi,low\n7,b,Hello,\n",
        dialogue="case",
        speaker="Person",
        text="Said",
    )
    assert dialogue.id == "7"
    assert [(turn.text, turn.meta) for turn in dialogue.turns] == [("Hi", {"mood": "low"}), ("Hello", {})]


def test_a_row_with_no_text_is_reported(tmp_path, caplog):
    assert said(read(tmp_path, "speaker,text\na,Hi\nb,\n")) == [[("a", "Hi", None)]]
    assert "line 3" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,speaker,text\n1,a,Hi\n", "'case'.*--column dialogue=NAME"),
        ("id,speaker,text\n1,a,Hi\n2,b,Hello\n", "differs on every row"),
        ("chat,speaker,said\n1,a,Hi\n", "'said'.*--column text=NAME"),
        ("chat,speaker,text,text\n1,a,Hi,Ho\n", "could each be meant"),
        ("chat,speaker,text\n1,a,Hi\n1,,Ho\n", "line 3: .*no speaker"),
        ("chat,speaker,text\n,a,Hi\n", "line 2: .*no dialogue id"),
        ("chat,speaker,text\n1,a,Hi, you\n", "line 2: 4 cells"),
        ("1,a,Hi\n1,b,Hello\n", "--column text=NAME"),
    ],
)
def test_bad_input_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@given(
    st.lists(st.text('ab ,;\t|"\né', max_size=12).map("x{}x".format), min_size=1), st.sampled_from(",;\t|")
)
def test_any_text_survives_any_separator(tmp_path, texts, separator):
    rows = [["Chat", "Speaker", "Text"], *([1, "a", text] for text in texts)]
    assert [turn.text for turn in read(tmp_path, written(rows, separator))[0].turns] == texts
