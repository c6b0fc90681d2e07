import pytest
from fastapi.testclient import TestClient

from tests.scripted import ScriptedModel


@pytest.fixture
def started(monkeypatch):
    """What would have been served, and where."""
    started = []

    async def open_model(settings):
        return ScriptedModel()

    monkeypatch.setattr("tactful.assemble.open_model", open_model)
    monkeypatch.setattr(
        "tactful.server.serve", lambda app, listener: started.extend([app, listener.getsockname()])
    )
    return started


def test_it_listens_on_loopback_with_the_key_from_the_environment(tactful, started, monkeypatch):
    monkeypatch.setenv("TACTFUL_SERVE_KEY", "sesame")
    status, _, err = tactful("serve", "--port", 0)
    app, (host, port) = started
    assert (status, host) == (0, "127.0.0.1") and f"http://127.0.0.1:{port}/v1" in err and "sesame" not in err
    assert TestClient(app).get("/v1/models").status_code == 401
    assert TestClient(app).get("/v1/models", headers={"Authorization": "Bearer sesame"}).status_code == 200


def test_a_blank_key_opens_no_other_address(tactful, started, monkeypatch):
    monkeypatch.setenv("TACTFUL_SERVE_KEY", " ")
    monkeypatch.setattr("socket.create_server", None)  # nothing can be bound
    status, _, err = tactful("serve", "--host", "0.0.0.0")
    assert status == 2 and "TACTFUL_SERVE_KEY" in err and not started
