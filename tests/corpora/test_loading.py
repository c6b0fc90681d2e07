import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful import InputError, load
from tactful.corpora import files, hub
from tactful.corpora.discovery import discover
from tests.corpora.samples import made_up, said, saved

CHAT = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}


def test_a_folder_is_joined_and_what_is_skipped_is_named(tmp_path, caplog):
    saved(tmp_path / "a.jsonl", made_up(2))
    (tmp_path / "more").mkdir()
    saved(tmp_path / "more/b.jsonl", [CHAT])
    (tmp_path / "more/loop").symlink_to(tmp_path)
    (tmp_path / "README.md").write_text("About")
    (tmp_path / "plot.png").write_bytes(b"\x89PNG\0")
    (tmp_path / "notes.txt").write_text("Remember the milk")
    assert [each.id for each in load(tmp_path)] == ["s0-0000", "s0-0001", "b-0001"]
    assert "Skipped 2 in no known format" in caplog.text and "notes.txt" in caplog.text
    assert "README" not in caplog.text


def test_joined_corpora_keep_ids_apart(tmp_path):
    path = saved(tmp_path / "a.jsonl", made_up(1))
    assert [each.id for each in load([path] * 3)] == ["s0-0000", "s0-0000#2", "s0-0000#3"]


def test_a_dialogue_with_no_turns_is_reported(tmp_path, caplog):
    assert len(load(saved(tmp_path / "a.jsonl", [{"messages": []}, CHAT]))) == 1
    assert "Skipped 1 with no turns" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"", "holds no dialogues"),
        ("a.json", b"[]", "holds no dialogues"),
        ("a.csv", b"dialogue,speaker,text\n", "holds no dialogues"),
        ("a.txt", b"Just prose.", "no known format"),
        ("a.json", b'[{"colour": 1}]', "no known format.*'colour'"),
        ("a.jsonl", json.dumps(CHAT).encode() + b'\n{"messages": [{"role": "user"}]}', "line 2: 'content'"),
        ("a.jsonl", json.dumps(CHAT).encode() + b"\n7", "line 2: "),
        ("a.jsonl", json.dumps(CHAT).encode() + b'\n{"messages": [', "line 2: not valid JSON"),
        ("a.xlsx", b"PK\3\4broken", "not an Excel workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("a.parquet", b"PAR1broken", "not a Parquet file"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_bad_input_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load(tmp_path / name)


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="limit of 10 bytes"):
        load(saved(tmp_path / "a.jsonl", [CHAT]))


def test_a_format_can_be_named(tmp_path):
    path = saved(tmp_path / "a.jsonl", [CHAT])
    assert load(path, "Messages") == load(path)
    with pytest.raises(InputError, match="line 1: 'dialog' is missing"):
        load(path, "esconv")
    with pytest.raises(InputError, match=r"not one of .*esconv"):
        load(path, "docx")


def test_a_mistyped_path_is_not_taken_for_a_hub_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    for name in ("runs/exma", "data/train.jsonl", "missing", "./a/b"):
        with pytest.raises(InputError, match="no such file"):
            load(name)
    with pytest.raises(InputError, match="is empty"):
        load("")


def test_a_hub_dataset_is_read_by_split(tmp_path, monkeypatch):
    class Split(list):
        def to_list(self):
            return list(self)

    class Datasets:
        def load_dataset(name):
            row = {"text": json.dumps({"situation": name, "dialog": [{"speaker": "usr", "text": "Hi"}]})}
            return {"train": Split([row, row]), "test": Split([row])}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "datasets", Datasets)
    assert [each.id for each in load("someone/talks")] == ["train-0001", "train-0002", "test-0001"]
    assert said(load("someone/talks:test")) == [[("seeker", "Hi", None)]]
    assert hub.splits("someone/talks")["test"][0].where == "someone/talks:test, row 1"
    with pytest.raises(InputError, match="no split 'dev'"):
        load("someone/talks:dev")


KEYS = "id turns messages role content dialog situation speaker text conversations from value scene User AI"
JSON = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from(["", "user", "hi"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
    max_leaves=12,
)


@given(st.lists(JSON, min_size=1, max_size=3))
def test_any_json_is_read_or_refused_by_file_name(tmp_path, values):
    path = saved(tmp_path / "odd.jsonl", values)
    for format in (None, "run", "esconv", "extes", "messages", "sharegpt", "table"):
        try:
            assert all(each.turns for each in load(path, format))
        except InputError as error:
            assert "odd.jsonl" in str(error)


def test_every_format_has_the_two_functions():
    for module in discover("tactful.corpora.formats").values():
        assert callable(module.recognises) and callable(module.read)
