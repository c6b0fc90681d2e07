import pytest

from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.errors import InputError


def test_arguments_override_the_file_and_paths_are_relative_to_it(tmp_path):
    (tmp_path / "s.yaml").write_bytes(
        b"\xef\xbb\xbfseed: 4\r\nmax_turns: 8\r\nmodel: a/b\r\nroles: {judge: c/d}\r\nprompts: mine\r\n"
    )
    settings = load_settings(tmp_path / "s.yaml", seed=5, planner=None)
    assert (settings.seed, settings.max_turns, settings.prompts) == (5, 8, tmp_path / "mine")
    assert [settings.model_for(role).name for role in ("seeker", "judge")] == ["a/b", "c/d"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_turn: 4", "max_turn: unknown key"),
        ("voting: {labels: 0}", "voting.labels"),
        ("seed: [", "not valid YAML"),
        ("seed: 1\nseed: 2", "line 2: not valid YAML: seed is given twice"),
        ("- a", "key: value"),
        ("version: 2", "newer tactful"),
        ("thresholds: {distres: 1}", "thresholds.distres"),
        ("planner: votes", "Unknown planner 'votes'"),
        ("framework: suport", "Unknown framework 'suport'"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        Assembly(load_settings(tmp_path / "s.yaml"))


def test_identity_holds_what_changes_the_output_and_nothing_else():
    def identity(**settings):
        return Assembly(load_settings(**settings)).identity()

    assert identity(model="a") == identity(model="a", concurrency=2, base_url="http://127.0.0.1:1/v1")
    for change in ({"seed": 1}, {"model": "a/b"}, {"planner": "none"}, {"writing": {"temperature": 0}}):
        assert [key for key, value in identity(**change).items() if value != identity()[key]] == list(change)
