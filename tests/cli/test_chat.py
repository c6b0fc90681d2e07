import io

import pytest

from tactful import ServiceError
from tests.scripted import ScriptedModel, whole


@pytest.fixture
def chat(tactful, monkeypatch, tmp_path):
    def run(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return tactful("chat", *arguments)

    async def open_model(settings):
        if run.model is None:
            raise ServiceError("The model server is down.")
        return run.model

    run.model = ScriptedModel()
    monkeypatch.setattr("tactful.assemble.open_model", open_model)
    monkeypatch.setenv("HOME", str(tmp_path))
    return run


def test_each_line_gets_a_reply_and_nothing_is_saved(chat, tmp_path):
    status, out, err = chat("I lost my job\r\n\n  \nIt was sudden\n/quit\nUnread\n")
    assert status == 0 and [line[:11] for line in out.splitlines()] == ["supporter> "] * 2
    assert "not a person" in err and not list(tmp_path.iterdir())


def test_the_framework_names_the_speaker(chat):
    assert chat("Why is ice slippery?\n", "--framework", "tutoring").out.startswith("tutor> ")


def test_the_plan_can_be_shown(chat):
    assert "skill = " in chat("I lost my job\n", "--show-plan").out


def test_a_named_thread_resumes_until_it_is_forgotten(chat):
    chat("I lost my \x1b[2Jjob\n", "--thread", "alice")
    err = chat("It was sudden\n/forget\n", "--thread", "alice").err
    assert "Resuming 'alice' after 2 turns" in err and "\x1b" not in err
    assert "I lost my" in whole(chat.model.prompts[-1])
    assert "Resuming" not in chat("", "--thread", "alice").err


def test_with_the_model_down_the_hand_off_is_still_given(chat):
    chat.model = None
    status, out, err = chat("Hello\nI want to die\n")
    assert status == 1 and "988" in out and "Error: The model server is down." in err
