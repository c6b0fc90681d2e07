import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful import Decision, Dialogue, Turn, load
from tactful.corpora.export import export
from tactful.corpora.exporters import Style
from tactful.corpora.formats.esconv import LABELS, STRATEGIES
from tests.corpora.samples import made_up, said, saved, talk

TEXT = st.text(" ab=+-@'\",;\t\né😀<{\u2028", min_size=1, max_size=12).filter(str.strip)
META = st.dictionaries(
    st.sampled_from(["mood", "Score"]), st.integers(-5, 5) | TEXT | st.lists(TEXT, max_size=2)
)
DECISION = st.builds(
    Decision,
    question=TEXT,
    choice=TEXT,
    method=TEXT,
    explanation=st.none() | TEXT,
    score=st.none() | st.floats(-1, 1),
)
OPTIONAL = st.none() | TEXT


def corpora(turn, **facts):
    one = st.builds(dict, turns=st.lists(turn, min_size=1, max_size=4), **facts)
    return st.lists(one, min_size=1, max_size=3).map(
        lambda all: [Dialogue(id=f"00{n}", **each) for n, each in enumerate(all)]
    )


def support_turn(text):
    seeker = st.builds(Turn, speaker=st.just("seeker"), text=text)
    labelled = st.builds(
        lambda text, skill: Turn(speaker="supporter", text=text, skill=skill, strategy=STRATEGIES.get(skill)),
        text,
        st.none() | st.sampled_from(list(LABELS)),
    )
    return seeker | labelled


def read_back(tmp_path, dialogues, to, name, **style):
    export(dialogues, to, tmp_path / name, Style("supporter", **style))
    return load(tmp_path / name)


@pytest.mark.parametrize(("to", "name"), [("csv", "a.csv"), ("csv", "a.tsv"), ("parquet", "a.parquet")])
@given(
    corpora(
        st.builds(
            Turn,
            speaker=TEXT,
            text=TEXT,
            skill=OPTIONAL,
            strategy=OPTIONAL,
            meta=META,
            decisions=st.lists(DECISION, max_size=1),
        ),
        topic=OPTIONAL,
        end_reason=OPTIONAL,
        framework=OPTIONAL,
        meta=META,
    )
)
def test_tables_keep_everything(tmp_path, to, name, dialogues):
    assert read_back(tmp_path, dialogues, to, name) == dialogues


@given(
    corpora(
        support_turn(TEXT.map(str.strip)),
        topic=st.none() | TEXT.map(str.strip),
        end_reason=OPTIONAL,
        framework=st.just("support"),
    )
)
def test_esconv_keeps_a_support_dialogue(tmp_path, dialogues):
    for name in ("a.json", "a.jsonl"):
        assert read_back(tmp_path, dialogues, "esconv", name) == dialogues


@pytest.mark.parametrize("to", ["messages", "sharegpt"])
@given(corpora(support_turn(TEXT)), st.booleans())
def test_chats_keep_turns_and_plans(tmp_path, to, dialogues, plan):
    roles = {"seeker": "user", "supporter": "assistant"}
    wanted = [
        [(roles[who], text, skill if plan else None) for who, text, skill in each] for each in said(dialogues)
    ]
    assert said(read_back(tmp_path, dialogues, to, "a.jsonl", plan=plan)) == wanted


def test_text_never_becomes_a_formula(tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "'=1"]
    export([talk("=A1", *texts, topic="=B2")], "csv", tmp_path / "a.csv", Style("supporter"))
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [f"'{text}" for text in texts]
    assert (rows[0]["dialogue_id"], rows[0]["topic"]) == ("'=A1", "'=B2")


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "exam"
    folder.mkdir()
    manifest = {"format_version": 1, "kind": "generate", "identity": {"model": "some/model"}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    saved(folder / "dialogues.jsonl", made_up(10) + made_up(1))
    return folder


@pytest.mark.parametrize("to", ["messages", "sharegpt", "esconv", "csv", "parquet"])
def test_datasets_loads_a_folder(tactful, run, tmp_path, to, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    result = tactful(
        "export", run, "--to", to, "--out", tmp_path / "out", "--split", "80,10,10", "--dedupe", "--json"
    )
    summary = json.loads(result.out)
    assert summary["duplicates_removed"] == 1
    assert [each["dialogues"] for each in summary["splits"].values()] == [8, 1, 1]
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")
    assert loaded.num_rows == {name: each["rows"] for name, each in summary["splits"].items()}


def test_the_card_says_where_the_data_came_from(tactful, run, tmp_path):
    tactful("export", run, "--to", "messages", "--out", tmp_path / "out")
    card = (tmp_path / "out/README.md").read_text()
    assert "This data is model-generated" in card and "some/model" in card
    assert str(tmp_path) not in card
    tactful(
        "export", saved(tmp_path / "people.jsonl", made_up(2)), "--to", "messages", "--out", tmp_path / "out"
    )
    assert "model-generated" not in (tmp_path / "out/README.md").read_text()


def test_a_new_export_leaves_no_old_split(tactful, run, tmp_path):
    for options in (["--split", "8,1,1"], []):
        assert tactful("export", run, "--to", "messages", "--out", tmp_path / "out", *options).status == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["README.md", "train.jsonl"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--to messages --out exam", "overwrite the corpus"),
        ("--to messages --out exam/dialogues.jsonl", "overwrite"),
        ("--to messages --out .", "Choose another"),
        ("--to docx --out a", "not one of"),
        ("--to parquet --out a.csv", "ends in .parquet"),
        ("--to csv --out a.csv --split 9,1", "must be a folder"),
        ("--to csv --out a --split 1,nan", "two or three sizes"),
        ("--to csv --out a --plan", "do not apply"),
        ("--to messages --out a --assistant nurse", "No speaker"),
    ],
)
def test_a_refusal_changes_nothing(tactful, run, tmp_path, monkeypatch, options, message):
    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    monkeypatch.chdir(tmp_path)
    before = everything()
    result = tactful("export", "exam", *options.split())
    assert (result.status, everything()) == (2, before)
    assert message in result.err


def test_a_file_of_a_source_folder_is_not_overwritten(tactful, tmp_path):
    path = saved(tmp_path / "a.jsonl", made_up(2))
    assert tactful("export", tmp_path, "--to", "messages", "--out", path).status == 2
    assert load(path) == made_up(2)
