"""`tactful generate` through a faulty proxy."""

import itertools
import json
import os
import random
import subprocess
import sys
import threading

import pytest

from tests.servers import PASSING_FAULTS, FaultyProxy, Imitation, error, stall

KEY = "k3y-0123456789abcdef"


@pytest.fixture
def server():
    with Imitation("llama") as started:
        yield started


@pytest.fixture
def generate(tactful, tmp_path):
    def run(url, *more, count=4, out="run", **model):
        (tmp_path / "settings.yaml").write_text(json.dumps({"model": model}))
        arguments = ["--base-url", url, "--config", tmp_path / "settings.yaml", "--out", tmp_path / out]
        return tactful("generate", "--count", count, "--max-turns", 4, *arguments, *more)

    return run


def saved(folder):
    lines = (folder / "dialogues.jsonl").read_text().splitlines()
    return sorted(map(json.loads, lines), key=lambda dialogue: dialogue["id"])


def one_in_five(faults):
    rng, kinds = random.Random(0), itertools.cycle(faults)

    def fault(request):
        chosen = next(kinds) if rng.random() < 0.2 else None
        return chosen(request) if callable(chosen) else chosen

    return fault


def test_with_one_request_in_five_failing_the_run_is_the_same(server, proxy, generate, tmp_path):
    assert generate(server.url, count=5, out="calm").status == 0
    proxy.fault = one_in_five([stall(5), *PASSING_FAULTS.values()])
    result = generate(proxy.url, "--json", count=5, timeout=1)
    assert result.status == 0
    assert len(saved(tmp_path / "run")) == 5
    assert saved(tmp_path / "run") == saved(tmp_path / "calm")
    assert not (tmp_path / "run" / "failures.jsonl").exists()
    assert "SmolLM2" not in (tmp_path / "run" / "manifest.json").read_text()
    assert json.loads(result.out)["usage"]["requests"] >= len(proxy.requests) > 40


@pytest.mark.model
@pytest.mark.skipif(
    not os.environ.get("TACTFUL_TEST_LLAMA_SERVER"),
    reason="TACTFUL_TEST_LLAMA_SERVER is not set; run: source .ci/servers",
)
def test_a_real_server_behind_the_faulty_proxy(generate, tmp_path):
    with FaultyProxy(os.environ["TACTFUL_TEST_LLAMA_SERVER"], one_in_five(PASSING_FAULTS.values())) as proxy:
        assert generate(proxy.url, count=1).status == 0
    assert [len(dialogue["turns"]) for dialogue in saved(tmp_path / "run")] == [4]


@pytest.mark.parametrize(
    ("kind", "method", "steered"),
    [
        ("vllm", "likelihood", None),
        ("llama", "likelihood", None),
        ("ollama", "likelihood", "instructions"),
        ("openai", "likelihood", "instructions"),
        ("reasoner", "votes", "instructions"),
        ("bare", "votes", "instructions"),
    ],
)
def test_the_method_that_a_server_allows_is_used_and_recorded(kind, method, steered, generate, tmp_path):
    with Imitation(kind) as server:
        assert generate(server.url, count=2, name="tiny").status == 0
    turns = [turn for dialogue in saved(tmp_path / "run") for turn in dialogue["turns"]]
    methods = {decision["method"] for turn in turns for decision in turn.get("decisions", ())}
    assert methods & {"likelihood", "votes", "prior"} == {method}
    assert {turn["meta"].get("method") for turn in turns if turn["speaker"] == "supporter"} == {steered}
    assert not any("Supporter" in turn["text"] or "Seeker" in turn["text"] for turn in turns)
    manifest = json.loads((tmp_path / "run" / "manifest.json").read_text())
    assert manifest["models"]["supporter"]["capabilities"]["prefill"] == (steered is None)


def test_a_run_outlasts_a_restart(proxy, generate, tmp_path):
    def restart():
        proxy.stop()
        threading.Timer(0.7, proxy.start).start()

    numbers = itertools.count()
    proxy.fault = lambda request: restart() if next(numbers) == 15 else None
    assert generate(proxy.url).status == 0
    assert len(saved(tmp_path / "run")) == 4
    assert len(proxy.requests) > 20


@pytest.mark.parametrize(
    "fault",
    [
        error(401, f"Incorrect API key provided: {KEY}"),
        error(429, "You exceeded your current quota.", "insufficient_quota"),
        error(404, "The model `tiny` does not exist."),
        None,
    ],
    ids=["key", "quota", "model", "gone"],
)
def test_a_lasting_fault_stops_with_one_line_and_keeps_the_work(
    fault, proxy, generate, tmp_path, monkeypatch
):
    monkeypatch.setenv("TACTFUL_API_KEY", KEY)
    stored = tmp_path / "run" / "dialogues.jsonl"
    proxy.fault = lambda request: (fault or proxy.stop()) if stored.exists() and stored.read_text() else None
    result = generate(proxy.url, "--concurrency", 1, count=2, patience=0.3)
    (line,) = [line for line in result.err.splitlines() if proxy.url in line]
    assert result.status == 1
    assert line.startswith("Error:")
    assert "1 of 2 dialogues are saved" in line
    proxy.stop()
    proxy.fault = lambda request: None
    assert generate(proxy.start().url, count=2).status == 0
    assert len(saved(tmp_path / "run")) == 2
    assert KEY not in result.out + result.err + "".join(each.read_text() for each in stored.parent.iterdir())


def test_a_prompt_that_is_too_long_fails_one_dialogue(proxy, generate, tmp_path):
    (tmp_path / "topics.txt").write_text("I lost my job\nI failed my exam\nMy zeppelin burst\n")
    too_long = error(400, "This model's maximum context length is 4096 tokens.", "context_length_exceeded")
    proxy.fault = lambda request: too_long if "zeppelin" in str(request.body) else None
    assert generate(proxy.url, "--topics", tmp_path / "topics.txt", count=3).status == 1
    assert len(saved(tmp_path / "run")) == 2
    (failure,) = (tmp_path / "run" / "failures.jsonl").read_text().splitlines()
    assert "history_tokens" in failure


def test_max_requests_counts_probes_and_retries(proxy, generate, tmp_path):
    proxy.fault = one_in_five([PASSING_FAULTS["429"]])
    assert generate(proxy.url, count=1, out="one").status == 0
    cap = 2 * len(proxy.requests)
    proxy.requests.clear()
    assert generate(proxy.url, "--max-requests", cap, count=9).status == 1
    assert len(proxy.requests) <= cap
    assert 0 < len(saved(tmp_path / "run")) < 9
    proxy.fault = lambda request: None
    assert generate(proxy.url, count=9).status == 0


def test_each_role_asks_its_own_server(server, tactful, tmp_path):
    with Imitation("ollama", names=("planning",)) as other:
        roles = {"planner": {"name": "planning", "base_url": other.url}}
        (tmp_path / "roles.yaml").write_text(json.dumps({"model": {"base_url": server.url}, "roles": roles}))
        result = tactful(
            "generate", "--config", tmp_path / "roles.yaml", "--max-turns", 4, "--out", tmp_path / "run"
        )
    assert result.status == 0
    weighing = [sum("logprobs" in (each.body or {}) for each in one.requests) for one in (server, other)]
    assert weighing[0] == 1 < weighing[1]  # the first only as a probe


def test_a_server_run_needs_no_optional_package(server, tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'outlines', 'sklearn']));"
        "from tactful.cli import main; main()"
    )
    arguments = ["generate", "--base-url", server.url, "--max-turns", "4", "--out", tmp_path / "run"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert len(saved(tmp_path / "run")) == 1
