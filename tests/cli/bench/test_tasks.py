import json
import re
import zlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tactful import assemble
from tactful.benchmarks.tasks import bench, measures, rewording
from tactful.benchmarks.tasks.definitions import TASKS
from tactful.corpora import load
from tactful.errors import ServiceError
from tactful.models import Capabilities, Completion
from tactful.models.embeddings import DEFAULT_EMBEDDINGS
from tactful.models.settings import ONLY_MODEL
from tactful.training.classifier import train_classifier
from tests.scripted import FULL, ScriptedModel, babble, whole

THINGS = ["dog", "car", "job", "bike", "cat", "phone", "house", "boat"]


def kind(thing):
    return f"I am so sorry about your {thing} today."


def copying(prompt, sampling):
    """Gives the reference reply, but only after an example."""
    thing = prompt.messages[-1].content.split()[-1].rstrip(".")
    return kind(thing) if "An example" in whole(prompt) else "Whatever."


def likes_sorry(prompt, options):
    return [-1.0, 0.0 if "so sorry" in whole(prompt) else -1.0 if "N/A" in whole(prompt) else -2.0]


@pytest.fixture
def models(monkeypatch, tmp_path):
    """The scripted models by name. Any other name babbles."""
    named = {"good": ScriptedModel(copying, likes_sorry, name="good")}

    async def open_model(settings):
        return named.setdefault(settings.name, ScriptedModel(name=settings.name))

    monkeypatch.setattr(assemble, "open_model", open_model)
    monkeypatch.chdir(tmp_path)
    return named


def write(name, corpus, speakers, talks, meta=None, said=None):
    with open(name, "w") as file:  # noqa: PTH123
        for n, texts in enumerate(talks):
            turns = [
                {"speaker": speakers[at % 2], "text": text, "meta": said or {}}
                for at, text in enumerate(texts)
            ]
            record = {"id": f"{corpus}{n}", "turns": turns, "meta": {"corpus": corpus} | (meta or {})}
            file.write(json.dumps(record) + "\n")
    return name


@pytest.fixture
def run(tactful, models):
    talks = [(f"I lost my {thing}.", kind(thing)) for thing in THINGS]
    write("sad.jsonl", "empathetic", ["seeker", "supporter"], talks)

    def run(*arguments, corpus="sad.jsonl", encoder="none"):
        return tactful("bench", "tasks", corpus, "--encoder", encoder, *arguments)

    return run


def figures(result):
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_models_and_shots_are_compared(run):
    found = figures(run("--model", "good", "--model", "bad", "--shots", "0,1", "--json"))
    assert [(row["model"], row["shots"]) for row in found["results"]] == [
        ("good", 0),
        ("good", 1),
        ("bad", 0),
        ("bad", 1),
    ]
    assert [row["metrics"]["bleu_4"] for row in found["results"]] == pytest.approx([0, 1, 0, 0])
    assert [row["metrics"]["emp"] for row in found["results"]] == [0, 1, 0, 0]
    assert found["results"][1]["intervals"]["rouge_l"] == {"low": 1, "high": 1, "n": 8}
    task = found["tasks"]["empathy"]
    assert task["reference"]["metrics"] == {"emp": 1, "words": 8}
    assert task["best"]["rouge_l"] == task["best"]["emp"] == {"model": "good", "shots": 1}
    assert task["methods"]["emp"]["judge"] == "good"


def test_a_servers_only_model_gives_its_row_its_name(run, models):
    models[ONLY_MODEL] = models["good"]
    found = figures(run("--base-url", "http://127.0.0.1:1", "--shots", "0", "--count", "1", "--json"))
    assert found["results"][0]["model"] == found["tasks"]["empathy"]["methods"]["emp"]["judge"] == "good"


def test_a_few_cases_name_no_best(run):
    result = run("--model", "good", "--model", "bad", "--shots", "0,1", "--count", "5")
    assert re.search(r"Best model +no clear best\s+Best shots +no clear best", result.out)
    assert re.search(r"People \(reference\) +100% +8\b", result.out)
    assert "Emp: no classifier, so the judgement of good, which also judges its own replies" in result.out
    assert "No encoder: BERTScore" in result.err
    assert all(line.count("[") == line.count("]") for line in result.out.splitlines())


def test_no_prompt_holds_the_reply_that_it_tests(run, models):
    figures(run("--model", "a", "--judge", "good", "--json"))
    assert [whole(prompt).count("An example") for prompt in models["a"].prompts] == [0] * 8 + [1] * 8 + [
        2
    ] * 8
    for prompt in models["a"].prompts:
        assert whole(prompt).count(prompt.messages[-1].content.split()[-1].rstrip(".")) == 1


def test_it_resumes_and_grows(run, models):
    def failing(prompt, sampling):
        if "boat" in prompt.messages[-1].content:
            raise ServiceError("The server hiccuped.")
        return babble(prompt, sampling)

    arguments = ["--model", "a", "--judge", "good", "--shots", "1", "--json"]
    models["a"] = ScriptedModel(failing)
    first = run(*arguments)
    assert (first.status, json.loads(first.out)["tasks"]["empathy"]["cases"]) == (1, 7)
    models["a"] = ScriptedModel()
    resumed = figures(run(*arguments))
    assert len(models["a"].prompts) == 1
    fresh = figures(run(*arguments))
    assert fresh["out"] != resumed["out"] == json.loads(first.out)["out"]
    assert fresh["results"] == resumed["results"]
    models["a"] = ScriptedModel()
    grown = figures(run(*arguments, "--model", "b", "--out", resumed["out"]))
    assert (len(grown["results"]), len(models["a"].prompts)) == (2, 0)
    changed = run(*arguments, "--seed", "1", "--out", resumed["out"])
    assert (changed.status, "seed was 0, is now 1" in changed.err) == (2, True)


def test_each_row_is_a_run_folder(run, tmp_path):
    figures(run("--model", "good", "--shots", "1", "--out", "out", "--json"))
    [folder] = tmp_path.glob("out/empathy/good-*-1-shot")
    assert {each.turns[-1].text for each in load(folder)} == set(map(kind, THINGS))
    assert json.loads((tmp_path / "out/results.json").read_text())["format_version"] == 1


def test_a_classifier_replaces_the_judge(run, models, tmp_path):
    rows = [f"{kind(thing)},yes\nWhatever {thing}.,no\n" for thing in THINGS * 3]
    (tmp_path / "labels.csv").write_text("text,empathetic\n" + "".join(rows))
    train_classifier(["labels.csv"], tmp_path / "kindness", label="empathetic", embedder=None)
    found = figures(run("--model", "good", "--shots", "0,1", "--classifier", "kindness", "--json"))
    assert [row["metrics"]["emp"] for row in found["results"]] == [0, 1]
    assert found["tasks"]["empathy"]["methods"]["emp"]["accuracy"] == 1
    assert len(models["good"].prompts) == 16
    twice = run("--classifier", "kindness", "--classifier", "kindness")
    assert (twice.status, "Two classifiers would serve" in twice.err) == (2, True)


def test_a_plain_chat_server_serves_every_part(run, models):
    models["plain"] = ScriptedModel(capabilities=Capabilities(choices=True), name="plain")
    arguments = ["--shots", "0", "--count", "3", "--planner", "likelihood", "--rubric", "--json"]
    prompted, planned = figures(run("--model", "plain", *arguments))["results"]
    assert (prompted["planner"], planned["planner"]) == (None, "likelihood")
    assert 1 <= planned["metrics"]["rubric_empathy"] <= 5


def test_an_unusable_verdict_is_missing_not_zero(run, models):
    models["vague"] = ScriptedModel(lambda prompt, sampling: "Hard to say.", capabilities=Capabilities())
    found = figures(run("--model", "vague", "--shots", "0", "--count", "2", "--rubric", "--json"))
    metrics = found["results"][0]["metrics"]
    assert (metrics["emp"], metrics["rubric_fluency"], metrics["words"]) == (None, None, 3)
    assert "4 of its 4 verdicts were unusable" in found["tasks"]["empathy"]["methods"]["emp"]["note"]


@pytest.mark.parametrize("task", TASKS)
def test_every_task_has_a_planned_agent(run, task, tmp_path):
    arguments = [
        "--shots",
        "0",
        "--count",
        "1",
        "--planner",
        "likelihood",
        "--rubric",
        "--out",
        "out",
        "--json",
    ]
    figures(run("--model", "a", "--task", task, *arguments))
    [folder] = tmp_path.glob(f"out/{task}/a-*-planned")
    reply = load(folder)[0].turns[-1]
    assert (reply.speaker, bool(reply.skill and reply.decisions)) == (TASKS[task].agent, True)


def test_negotiation(run, models):
    talks = [(f"Is the {thing} worth 60 bucks?", "I need $90.") for thing in THINGS[:4]]
    write("deals.jsonl", "craigslist", ["buyer", "seller"], talks, {"price": 100.0, "buyer_target": 55})
    answers = iter(["Seller: $80.", "Take it for $40.", "It is sturdy.", ""])
    models["a"] = ScriptedModel(lambda prompt, sampling: next(answers))
    found = figures(run("--model", "a", "--shots", "0", "--json", corpus="deals.jsonl"))
    [row] = found["results"]
    assert (row["metrics"]["barstr"], row["metrics"]["priced"], row["empty"]) == (0.4, 0.5, 1)
    assert found["tasks"]["negotiation"]["reference"]["metrics"]["barstr"] == pytest.approx(0.9)
    assert "Listed price in dollars: 100\n" in whole(models["a"].prompts[0])
    assert "55" not in whole(models["a"].prompts[0])


def test_reservation(run, models, monkeypatch):
    def embed(texts):
        return np.eye(64)[[zlib.crc32(text.encode()) % 64 for text in texts]]

    async def aembed(texts):
        return np.ones((len(texts), 1))

    for module in (measures, rewording):
        monkeypatch.setattr(module, "embedder", lambda: SimpleNamespace(embed=embed, aembed=aembed))
    monkeypatch.setattr(
        bench, "Encoder", lambda name: SimpleNamespace(name=name, layer=1, compare=lambda *_: {})
    )
    talks = [(f"A cheap {thing} in the north", "Try Acorn House at 5:30.") for thing in THINGS[:2]]
    slots = {"slots": {"price": ["cheap"], "area": ["north"]}, "new_slots": ["area"]}
    write("woz.jsonl", "multiwoz", ["user", "system"], talks, said=slots)
    models["judge"] = ScriptedModel(lambda prompt, sampling: "In the north, a cheap one")
    models["steady"] = ScriptedModel(lambda prompt, sampling: "In the north, then.")
    models["fickle"] = ScriptedModel(lambda prompt, sampling: prompt.messages[-1].content)
    arguments = ["--model", "steady", "--model", "fickle", "--judge", "judge", "--shots", "0", "--json"]
    found = figures(run(*arguments, corpus="woz.jsonl", encoder="scripted"))
    taken = [[row["metrics"][id] for id in TASKS["reservation"].measures] for row in found["results"]]
    assert taken == [pytest.approx([1, 2 / 3, 2]), pytest.approx([0, 1, 2])]
    assert found["tasks"]["reservation"]["methods"]["context_consistency"]["written"] == pytest.approx(1 / 3)


def test_a_long_history_is_cut_to_the_context(run, models):
    write(
        "long.jsonl",
        "empathetic",
        ["supporter", "seeker"],
        [["Hello", "old " * 900, "Go on", "new " * 900, "Oh"]],
    )
    small = replace(FULL, context_tokens=400)
    models["a"] = ScriptedModel(lambda prompt, sampling: Completion("And so", False), capabilities=small)
    found = figures(run("--model", "a", "--judge", "good", "--shots", "0", "--json", corpus="long.jsonl"))
    assert found["results"][0]["cut_off"] == 2
    for prompt in models["a"].prompts:
        assert [message.role for message in prompt.messages] == ["system", "user"]
        assert 200 < len(whole(prompt).split()) <= 400 - 72


def test_the_report_shows_text_as_text(run, models, tmp_path):
    models["<b>a</b>"] = ScriptedModel(lambda prompt, sampling: "</script><img src=x>")
    assert run("--model", "<b>a</b>", "--shots", "0", "--count", "2", "--report", "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    assert "ROUGE-L" in page
    assert "People (reference)" in page
    assert "<img src=x>" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--shots", "one"], "--shots one: give numbers"),
        (["--shots", "-1"], "--shots -1: give numbers"),
        (["--shots", "8"], "only 7 examples"),
        (["--task", "cooking"], "Unknown task 'cooking'"),
        (["--speaker", "seeker"], "in no dialogue does the listener answer"),
        (["--model", "a", "--model", "a"], "given twice"),
        (["--base-url", "http://127.0.0.1:1", "--base-url", "http://127.0.0.1:2"], "once for each --model"),
        (["--planner", "psychic"], "Unknown planner"),
        (["--framework", "support"], "needs --planner"),
        (["--classifier", "charm=x"], "'charm' is not one of"),
        (["--report", "page.pdf"], "ends in .html"),
    ],
)
def test_bad_input_stops_before_any_work(run, models, tmp_path, arguments, message):
    result = run(*arguments)
    assert (result.status, message in result.err) == (2, True), result.err
    assert list(models) == ["good"]
    assert not (tmp_path / "runs").exists()


@pytest.mark.model
def test_a_real_model(tactful, tiny_name, tmp_path):
    talks = [(f"I lost my {thing}.", kind(thing)) for thing in THINGS[:2]]
    corpus = write(tmp_path / "sad.jsonl", "empathetic", ["seeker", "supporter"], talks)
    (tmp_path / "short.yaml").write_text("writing: {max_tokens: 16}")
    options = ["--model", tiny_name, "--encoder", DEFAULT_EMBEDDINGS, "--config", tmp_path / "short.yaml"]
    result = tactful("bench", "tasks", corpus, *options, "--shots", "1", "--out", tmp_path / "out", "--json")
    [row] = figures(result)["results"]
    assert row["metrics"]["rouge_l"] > 0.1
    assert 0.3 < row["metrics"]["bertscore"] <= 1.001
    assert row["intervals"]["emp"]["n"] == 2
