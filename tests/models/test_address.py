"""No test here opens a connection."""

import pytest

from tactful.config import load_settings
from tactful.errors import InputError
from tactful.models.address import key_for


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("http://localhost:8000", "http://localhost:8000/v1"),
        (" HTTP://localhost:8000/v1/ ", "http://localhost:8000/v1"),
        ("http://[::1]:8000/v1/chat/completions", "http://[::1]:8000/v1"),
        ("https://lab.example/llm/v2", "https://lab.example/llm/v2"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(typed, url):
    assert load_settings(base_url=typed).model.base_url == url


@pytest.mark.parametrize(
    "typed",
    [
        "http://me:s3cret@localhost/v1",
        "http://localhost/v1?key=s3cret",
        "me:s3cret@localhost",
        "http://me:s3cret/v1",
        "localhost:8000",
        "ftp://localhost",
        "http://local host",
        "http://[::1",
        "",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(typed):
    with pytest.raises(InputError, match="base_url: must") as raised:
        load_settings(base_url=typed)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://eu.api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        ("http://api.openai.com/v1", "TACTFUL_API_KEY"),
        ("https://api.openai.com.example/v1", "TACTFUL_API_KEY"),
        ("https://lab.example/openrouter.ai", "TACTFUL_API_KEY"),
    ],
)
def test_a_providers_key_is_chosen_only_for_that_provider(url, variable, monkeypatch):
    for each in ("OPENAI_API_KEY", "OPENROUTER_API_KEY", "TACTFUL_API_KEY"):
        monkeypatch.setenv(each, each.lower())
    assert key_for(url, None) == (variable, variable.lower())


@pytest.mark.parametrize(("value", "words"), [("", "LAB_KEY is not set"), ("“s3cret”", "Copy the key again")])
def test_a_missing_or_mangled_key_is_named(value, words, monkeypatch):
    monkeypatch.setenv("LAB_KEY", value)
    with pytest.raises(InputError, match=words) as raised:
        key_for("http://localhost/v1", "LAB_KEY")
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize("line", ["api_key_env: sk-s3cret", "api_key: sk-s3cret"])
def test_a_key_in_a_settings_file_is_refused_without_being_repeated(line, tmp_path):
    (tmp_path / "settings.yaml").write_text(f"model:\n  {line}\n")
    with pytest.raises(InputError, match=r"model\.api_key") as raised:
        load_settings(tmp_path / "settings.yaml")
    assert "s3cret" not in str(raised.value)
