import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tactful import studio
from tests.supporter.models import until

LANGGRAPH_JSON = Path(__file__).parents[2] / "langgraph.json"


def test_both_ways_to_start_agree():
    declared = json.loads(LANGGRAPH_JSON.read_text())
    assert (declared["graphs"], declared["env"]) == (studio.GRAPHS, studio.QUIET)
    assert declared["http"] == {"cors": studio.CORS}


@contextmanager
def dev_server(folder, *command, **variables):
    """With a LangSmith key in the environment, and a socket here that stands in for that service."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", folder / "log"

    def answers():
        assert server.poll() is None, log.read_text()
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return httpx.get(f"{url}/ok", timeout=60).is_success

    with socket.create_server(("127.0.0.1", 0)) as langsmith, log.open("w") as output:
        stand_in = f"http://127.0.0.1:{langsmith.getsockname()[1]}"
        env = {name: value for name, value in os.environ.items() if not name.startswith("LANGSMITH")}
        env |= {"LANGSMITH_API_KEY": "not-a-key", "LANGGRAPH_CLI_NO_ANALYTICS": "1", **variables}
        env |= {"LANGSMITH_ENDPOINT": stand_in, "LANGSMITH_AUTH_ENDPOINT": stand_in}
        arguments = [sys.executable, "-m", *command, "--no-browser", "--port", str(port)]
        server = subprocess.Popen(arguments, cwd=folder, env=env, stdout=output, stderr=output)
        try:
            until(answers, seconds=300)
            yield url
        finally:
            server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(30)
            server.kill()
        langsmith.setblocking(False)
        with pytest.raises(BlockingIOError):
            langsmith.accept()


@pytest.mark.model
def test_langgraph_dev_runs_every_graph_without_blocking(tmp_path, tiny_name):
    brief = {"writing": {"drafts": 12, "max_tokens": 32}, "refining": {"metrics": "ixquisite"}}
    (tmp_path / "tiny.yaml").write_text(json.dumps({"model": tiny_name, "max_turns": 2, **brief}))
    command = ["langgraph_cli", "dev", "--no-reload", "--config", str(LANGGRAPH_JSON)]
    with dev_server(tmp_path, *command, TACTFUL_CONFIG="tiny.yaml") as url:
        client = get_sync_client(url=url, api_key=None)
        assistants = {each["graph_id"]: each["assistant_id"] for each in client.assistants.search()}
        assert set(assistants) == set(studio.GRAPHS)
        for name in ("supporter", "self_chat"):
            nodes = client.assistants.get_graph(assistants[name], xray=True)["nodes"]
            assert {"assess", "strategy", "skill", "respond"} <= {each["id"].split(":")[-1] for each in nodes}
        assert client.assistants.get_schemas(assistants["self_chat"])["input_schema"]["required"] == ["topic"]

        thread = client.threads.create()["thread_id"]
        for text in ("I want to die", "My sister is here now."):
            state = client.runs.wait(
                thread, "supporter", input={"messages": [{"role": "user", "content": text}]}
            )
        handed_off, answered = (each["response_metadata"]["tactful"] for each in state["messages"][1::2])
        assert handed_off["crisis"] and answered["decisions"][-1]["choice"] == answered["skill"]

        state = client.runs.wait(None, "self_chat", input={"topic": "I failed my exam"})
        assert state["turns"][1]["decisions"] and state["end_reason"] == "max_turns"

        said = [("explainee", "Why is the sky blue?"), ("explainer", "[gap]"), ("explainee", "I see.")]
        turns = [{"speaker": speaker, "text": text} for speaker, text in said]
        assert client.runs.wait(None, "completion", input={"turns": turns})["result"]["completed"]


def test_tactful_studio_takes_options_and_keeps_to_itself(tmp_path):
    (tmp_path / "ours.yaml").write_text("crisis_resources: [Call 555 0100.]")
    with dev_server(tmp_path, "tactful", "studio", "--config", "ours.yaml") as url:
        state = get_sync_client(url=url, api_key=None).runs.wait(
            None, "supporter", input={"messages": [{"role": "user", "content": "I want to die"}]}
        )
        assert "555 0100" in state["messages"][-1]["content"]
        for origin, allowed in [("https://smith.langchain.com", True), ("https://example.com", False)]:
            headers = httpx.get(f"{url}/info", headers={"Origin": origin}).headers
            assert ("access-control-allow-origin" in headers) is allowed


def test_a_wrong_setting_is_one_line(tactful):
    status, _, err = tactful("studio", "--planner", "guess")
    assert status == 2 and err.startswith("Error: Unknown planner") and err.count("\n") == 1
