import pytest

from tactful.models import ModelSettings, open_model
from tests.servers import FaultyProxy, Imitation


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for variable in ("TACTFUL_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def server():
    with Imitation() as started:
        yield started


@pytest.fixture
def proxy(server):
    with FaultyProxy(server.url) as started:
        yield started


@pytest.fixture
def connect():
    return lambda server, **settings: open_model(ModelSettings(**{"base_url": server.url} | settings))
