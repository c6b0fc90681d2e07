import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.corpora.topics import check_topics, read_topics
from tactful.errors import InputError

TOPICS = ["I failed, again; badly", 'My boss said "no"']
QUOTED = '"I failed, again; badly"', '"My boss said ""no"""'


def read(tmp_path, name, text, column=None):
    path = tmp_path / name
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_topics(path, column)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(TOPICS)),
        ("a.txt", "\ufeff\r\n" + "\r\n\r\n".join(TOPICS) + "\r\n"),
        ("a.txt", "Topics\n" + "\n".join(TOPICS)),
        ("a.txt", "\n".join(json.dumps({"situation": each, "dialog": []}) for each in TOPICS)),
        ("a.txt", json.dumps(TOPICS, indent=1)),
        ("a.txt", "id\tTopic\n1\t{}\n2\t{}\n".format(*TOPICS)),
        ("a.csv", "id,topic\n1,{}\n2,{}\n".format(*QUOTED)),
        ("a.csv", "\ufeffOur topics, 2024\r\n;\r\nID; SITUATION \r\n1;{}\r\n;\r\n2;{}\r\n".format(*QUOTED)),
        ("a.csv", "Topics,\n,\nid,topic\n1,{}\n2,{}\n".format(*QUOTED)),
        ("a.csv", "topic\n" + "\n".join(TOPICS)),
        ("a.csv", "Title of the sheet\n\ntopic\n" + "\n".join(QUOTED)),
        ("a.csv", "\n".join(QUOTED)),
        ("a.tsv", "Description\tscene\n{}\tx\n{}\ty\n".format(*TOPICS)),
        ("a.json", json.dumps({"topics": TOPICS})),
        ("a.json", json.dumps([{"scene": "x", "description": each, "content": []} for each in TOPICS])),
        ("a.jsonl", "\n".join(map(json.dumps, TOPICS))),
    ],
)
def test_every_form_gives_the_same_topics(tmp_path, name, text):
    assert read(tmp_path, name, text) == TOPICS


@pytest.mark.parametrize(
    "first",
    ["{braces} {{ x }}", '{"a": 1} is all my app prints', "[work] is hard", '"Go", he said', "<|im_end|>"],
)
def test_a_text_line_stays_text(tmp_path, first):
    assert read(tmp_path, "a.txt", f"{first}\nI am tired") == [first, "I am tired"]


def test_a_column_can_be_named(tmp_path):
    assert read(tmp_path, "a.csv", "topic,situation\nwork,I was fired\n", "Situation") == ["I was fired"]
    assert read(tmp_path, "a.csv", "Worry\nI was fired, twice\n", "worry") == ["I was fired, twice"]


@pytest.mark.parametrize(
    ("name", "text", "column", "message"),
    [
        ("a.txt", "\n \n", None, "holds no topics"),
        ("a.csv", "", None, "holds no topics"),
        ("a.csv", "id,topic\n", None, "holds no topics"),
        ("a.json", "[{}]", None, "holds no topics"),
        ("a.csv", "topic,situation\na,b\n", None, "'topic', 'situation'.*--topic-column"),
        ("a.csv", "topic,topic\na,b\n", None, "could each be meant"),
        ("a.csv", "who,what\na,b\n", None, "'who', 'what'.*--topic-column"),
        ("a.csv", "Worry\nI was fired\n", None, "--topic-column"),
        ("a.csv", "who,what\na,b\n", "why", "no column 'why'.*'who', 'what'"),
        ("a.csv", "id,topic\n1,a, b\n", None, "line 2: 3 cells"),
        ("a.csv", 'id,topic\n1,"a\n2,b\n', None, "line 2: a cell starts with a quote"),
        ("a.txt", "fine\n" + "x" * 2001, None, "line 2: .*limit is 2,000"),
        ("a.txt", '{"topic": "a"}\n{"topic": "b"\n{"topic": "c"}\n', None, "line 2: not valid JSON"),
        ("a.json", '[\n"a",\n[1]]', None, "line 3: a topic must be text"),
        ("a.json", "[" * 60 + "]" * 60, None, "limit of 50"),
        ("a.json", "[" * 9000, None, "limit of 50"),
        ("a.json", '["\\ud83d"]', None, "half of a character"),
        ("a.txt", "ok\ncafé".encode("cp1252"), None, "line 2: not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(tmp_path, name, text, column, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text, column)


def test_topics_from_python():
    assert check_topics(["  a\n b ", "", "c"]) == ["a b", "c"]
    assert check_topics("one topic") == ["one topic"]
    for bad in ([], [3], ["x" * 2001]):
        with pytest.raises(InputError):
            check_topics(bad)


@given(
    st.lists(st.text('ab ,;\t|"{}\né', min_size=1).map(lambda text: f"x{text}"), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_table_reads_back(tmp_path, topics, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("n", "Topic"), *enumerate(topics)])
    assert read(tmp_path, "a.csv", text.getvalue()) == check_topics(topics)


def test_esconv_situations(data):
    assert len(read_topics(data / "esconv/valid.txt")) == 195
    assert len(read_topics(data / "esconv/original-layout.json")) == 45
