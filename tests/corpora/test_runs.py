import json

import pytest

from tactful import InputError, load


def line(id):
    return (
        json.dumps({"id": id, "turns": [{"speaker": "a", "text": "é"}]}, ensure_ascii=False).encode() + b"\n"
    )


def run(folder, lines, version=1):
    (folder / "manifest.json").write_text(json.dumps({"format_version": version, "kind": "generate"}))
    (folder / "dialogues.jsonl").write_bytes(lines)
    return folder


def test_dialogues_come_in_order_of_id(tmp_path):
    lines = line("s0-000002") + line("s0-000001").rstrip()
    assert [each.id for each in load(run(tmp_path, lines))] == ["s0-000001", "s0-000002"]


def test_a_last_line_torn_anywhere_is_skipped_with_a_notice(tmp_path, caplog):
    for cut in range(1, len(line("b")) - 1):
        caplog.clear()
        assert [each.id for each in load(run(tmp_path, line("a") + line("b")[:cut]))] == ["a"]
        assert "line 2: skipped an unfinished last line" in caplog.text


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(InputError, match=r"dialogues.jsonl, line 2: turns"):
        load(run(tmp_path, line("a") + b'{"id": "b"}\n'))


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"format version 2.*Upgrade"):
        load(run(tmp_path, line("a"), version=2))
