import pytest

from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.errors import InputError
from tactful.models import Capabilities
from tactful.models.card import Card
from tactful.training.saved import write_card
from tests.scripted import ScriptedModel
from tests.thinkers import serve, talk


@pytest.fixture
def trained(tmp_path):
    write_card(tmp_path, Card(kind="supporter", origins=[], details={"framework": "support"}))
    return str(tmp_path)


async def test_the_reply_goes_on_from_the_cue_that_the_model_wrote(trained, monkeypatch):
    model = ScriptedModel()
    serve(monkeypatch, model)
    assembly = Assembly(load_settings(model=trained))
    reply = await assembly.reply(talk(length=3).turns, 0)
    choosing, writing = model.prompts
    assert reply.decisions[-1].method == "one_pass"
    assert reply.meta["cue"] in assembly.framework.skills[reply.skill].cue
    assert writing.messages == choosing.messages
    assert writing.prefill == f'{choosing.prefill} ({reply.meta["cue"]}): "'


async def test_a_named_planner_wins(trained, monkeypatch):
    serve(monkeypatch, ScriptedModel())
    reply = await Assembly(load_settings(model=trained, planner="none")).reply(talk(length=3).turns, 0)
    assert reply.skill is None


async def test_a_server_that_cannot_continue_is_refused(trained, monkeypatch):
    serve(monkeypatch, ScriptedModel(capabilities=Capabilities()))
    with pytest.raises(InputError, match="name a --planner"):
        await Assembly(load_settings(model=trained)).reply(talk(length=3).turns, 0)
