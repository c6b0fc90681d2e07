import json

import pytest

from tactful.errors import InputError
from tactful.models.card import Card, read_card
from tactful.training.saved import claim, origin, write_card


def save(out, kind="planner"):
    with claim(out, kind):
        write_card(out, Card(kind=kind, origins=[origin("org/data", [1, 2])]))


def test_a_finished_folder_holds_the_card_alone(tmp_path):
    save(tmp_path / "new")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["tactful.json"]
    assert read_card(tmp_path / "new", "planner").origins[0].source == "org/data"


def test_an_origin_names_the_file_and_not_where_it_lay(tmp_path):
    (tmp_path / "train.txt").touch()
    found = origin(tmp_path / "train.txt", ["a", "b"])
    assert (found.source, found.records) == ("train.txt", 2)
    assert found.sha256 != origin(tmp_path / "train.txt", ["a", "c"]).sha256


def test_other_files_and_other_kinds_are_never_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(InputError, match="already holds something else"):
            save(out)
    save(tmp_path / "model", "classifier")
    with pytest.raises(InputError, match="holds a trained classifier, not a planner"):
        save(tmp_path / "model")


def test_one_training_at_a_time(tmp_path):
    with claim(tmp_path, "planner"), pytest.raises(InputError, match="Another process"):
        save(tmp_path)


def test_an_interrupted_folder_is_no_model_and_can_be_claimed_again(tmp_path):
    with pytest.raises(KeyboardInterrupt), claim(tmp_path, "planner"):
        (tmp_path / "half").touch()
        raise KeyboardInterrupt
    with pytest.raises(InputError, match="holds no trained planner"):
        read_card(tmp_path, "planner")
    save(tmp_path)
    assert read_card(tmp_path).kind == "planner"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"format_version": 2}), "Upgrade tactful"),
        ('{"kind": "pla', "Cannot read"),
        ("{}", "kind"),
    ],
)
def test_a_newer_or_damaged_card_is_named(tmp_path, text, message):
    (tmp_path / "tactful.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_card(tmp_path)
