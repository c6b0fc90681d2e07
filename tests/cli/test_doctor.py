import json

import pytest

from tests.servers import Imitation


def test_it_shows_each_ability_or_what_stands_in_for_it(tactful, monkeypatch):
    monkeypatch.setenv("TACTFUL_API_KEY", "s3cret")
    with Imitation("ollama", key="s3cret") as server:
        status, out, _ = tactful("doctor", "--base-url", server.url)
    lines = {" ".join(line.split()) for line in out.splitlines()}
    assert status == 0
    assert lines >= {
        f"tiny at {server.url} (seeker, supporter, planner, judge)",
        "back end Ollama",
        "key from TACTFUL_API_KEY",
        "context 4,096 tokens",
        "prefill no: utterances are steered by instructions",
        "choices yes, by json_schema",
    }
    assert "s3cret" not in out


def test_one_failing_role_fails_the_check_and_the_others_are_still_shown(tactful, tmp_path):
    with Imitation() as server:
        roles = {"judge": {"name": "large", "base_url": server.url}}
        (tmp_path / "roles.yaml").write_text(json.dumps({"model": {"base_url": server.url}, "roles": roles}))
        status, out, err = tactful("doctor", "--config", tmp_path / "roles.yaml", "--json")
    report = json.loads(out)
    working, failing = report["models"]
    assert (status, report["ok"], report["extras"]["local"]) == (1, False, True)
    assert working["capabilities"]["scoring"]
    assert failing["roles"] == ["judge"]
    assert err == f"Error: {failing['error']}\n"


def test_a_mistake_in_the_settings_is_bad_input(tactful, tmp_path):
    (tmp_path / "settings.yaml").write_text("framework: suport\n")
    assert tactful("doctor", "--config", tmp_path / "settings.yaml").status == 2


@pytest.mark.model
def test_only_a_named_model_is_loaded(tactful, tiny_name):
    (default,) = json.loads(tactful("doctor", "--json").out)["models"]
    assert "downloaded" in default
    assert "capabilities" not in default
    status, out, _ = tactful("doctor", "--model", tiny_name)
    assert status == 0
    assert "short reply" in out
