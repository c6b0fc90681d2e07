import json

import numpy as np
import pytest

from tactful import assemble
from tactful.corpora import load
from tactful.models.embeddings import Embedder
from tests.scripted import ScriptedModel, babble, whole

METRIC = '''def vowels(utterance):
    """Use more a."""
    return utterance.text.count("a") + sum(map(ord, utterance.text)) / 1e4
'''


@pytest.fixture
def model(monkeypatch):
    scripted = ScriptedModel(lean=lambda prompt, lines: [-(hash((prompt, line)) % 7) for line in lines])

    async def opened(settings):
        return scripted

    monkeypatch.setattr(assemble, "open_model", opened)
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: np.ones((len(texts), 1)))
    return scripted


@pytest.fixture
def corpus(tmp_path):
    """Four dialogues, the last a copy of the first, with one long explainer turn each."""
    folder = tmp_path / "corpus"
    folder.mkdir()
    for number in range(4):
        said = [
            f"What is thing {number % 3}?",
            f"Thing {number % 3} is" + " <b>large</b>" * 30,
            "I see.",
            "Good.",
        ]
        turns = [{"author": ("Explainee", "Explainer")[at % 2], "text": text} for at, text in enumerate(said)]
        (folder / f"d{number}.json").write_text(
            json.dumps([{"data": {"dialogue": turns, "topic": "things"}}])
        )
    (tmp_path / "mine.py").write_text(METRIC)
    return folder


def lines(path):
    return sorted(map(json.loads, path.read_text().splitlines()), key=lambda line: line.get("id", ""))


def test_a_dry_run_counts_instances_and_duplicates(tactful, corpus):
    found = json.loads(tactful("complete", corpus, "--dry-run", "--json").out)
    assert found == {"dialogues": 4, "instances": 4, "duplicates": {"d3": "d0"}}


def test_a_resumed_run_equals_an_unbroken_one_and_refuses_other_settings(tactful, corpus, model, tmp_path):
    command = ["complete", corpus, "--metrics", "none", "--out"]
    assert tactful(*command, tmp_path / "whole").status == 0
    assert tactful(*command, tmp_path / "parts", "--count", 1).status == 0
    assert "(1 from before)" in tactful(*command, tmp_path / "parts").out
    assert lines(tmp_path / "whole/completions.jsonl") == lines(tmp_path / "parts/completions.jsonl")
    assert len(model.prompts) == 8
    refused = tactful(*command, tmp_path / "parts", "--open-end")
    assert refused.status == 2 and "completing.open_end" in refused.err


def test_a_failure_counts_against_the_usable_share(tactful, corpus, model, tmp_path):
    model.say = lambda prompt, sampling: "" if "thing 1" in whole(prompt) else babble(prompt, sampling)
    result = tactful("complete", corpus, "--metrics", "fed", "--out", tmp_path / "run", "--json")
    found = json.loads(result.out)
    assert (result.status, found["usable"], len(found["gaps"])) == (1, 0.75, 18)


def test_refining_with_a_control_report_and_preferences(tactful, corpus, model, tmp_path):
    run, page = tmp_path / "run", tmp_path / "report.html"
    result = tactful(
        *("complete", corpus, "--refine", 2, "--control", "--metrics", f"{tmp_path}/mine.py:vowels"),
        *("--out", run, "--report", page, "--json"),
    )
    assert result.status == 0, result.err
    stored = lines(run / "completions.jsonl")
    for line in stored:
        assert line["scores"]["refined"]["vowels"] >= line["scores"]["completed"]["vowels"]
        assert len(line["control"]["versions"]) == len(line["refinement"]["versions"]) == 3
        assert line["control"]["versions"][0]["text"] == line["completed"] != line["original"]
    outcomes = json.loads(result.out)["outcomes"]
    gains = [line["scores"]["refined"]["vowels"] - line["scores"]["completed"]["vowels"] for line in stored]
    assert outcomes["score"]["refined_minus_completed"]["value"] == pytest.approx(sum(gains) / 4, abs=1e-3)
    assert "refined_minus_resampled" in outcomes["rouge_l"]
    assert "Before and after" in page.read_text() and "<b>large" not in page.read_text()
    assert [each.turns[1].text for each in load(run)] == [line["refined"] for line in stored]

    assert tactful("export", run, "--to", "preferences", "--out", tmp_path / "pairs.jsonl").status == 0
    pairs = lines(tmp_path / "pairs.jsonl")
    assert len(pairs) == 8 and all(each["score_chosen"] > each["score_rejected"] for each in pairs)
    assert pairs[0]["prompt"] == [{"role": "user", "content": "What is thing 0?"}]
    assert pairs[0]["chosen"] == [{"role": "assistant", "content": stored[0]["refined"]}]


def test_a_marked_gap_is_filled_and_refined_against_a_fitted_reference(tactful, corpus, model, tmp_path):
    metrics, reference = ("--metrics", f"{tmp_path}/mine.py:vowels"), tmp_path / "reference.json"
    assert tactful("train", "reference", corpus, "--min-words", 5, *metrics, "--out", reference).status == 0
    (tmp_path / "mine.txt").write_text("Ann: Why is the sky blue?\nBo: [gap]\n")
    result = tactful(
        "complete",
        tmp_path / "mine.txt",
        "--refine",
        1,
        *metrics,
        "--reference",
        reference,
        "--out",
        tmp_path / "r",
    )
    [line] = lines(tmp_path / "r/completions.jsonl")
    assert line["original"] is None and line["refined"] in result.out
    assert line["refinement"]["versions"][1]["feedback"][0]["gap"] < 0


def test_fitting_overwrites_no_other_file(tactful, corpus):
    result = tactful("train", "reference", corpus, "--metrics", "coherence", "--out", corpus / "d0.json")
    assert result.status == 2 and "not a reference" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--control"], "--refine"),
        (["--role", "nobody"], "explainer"),
        (["--min-words", 99], "--min-words"),
        (["--refine", 1, "--metrics", "none"], "at least one metric"),
        (["--reference", "absent.json"], "absent.json"),
        (["--window", 999], "window"),
    ],
)
def test_bad_usage_exits_2_and_leaves_nothing(tactful, corpus, model, tmp_path, options, message):
    result = tactful("complete", corpus, "--out", tmp_path / "run", *options)
    assert result.status == 2 and message in result.err
    assert not (tmp_path / "run").exists()


def test_generated_replies_are_refined_and_give_pairs(tactful, corpus, model, tmp_path):
    model.lean = ScriptedModel().lean
    (tmp_path / "settings.yaml").write_text(f"refining: {{metrics: ['{tmp_path}/mine.py:vowels']}}")
    run = tmp_path / "run"
    result = tactful(
        "generate", "--refine", 1, "--max-turns", 4, "--config", tmp_path / "settings.yaml", "--out", run
    )
    assert result.status == 0, result.err
    assert len(load(run)[0].turns[1].meta["refinement"]["versions"]) == 2
    assert (
        tactful("export", run, "--to", "preferences", "--plan", "--out", tmp_path / "pairs.jsonl").status == 0
    )
    assert "Skill:" in lines(tmp_path / "pairs.jsonl")[0]["rejected"][0]["content"]
