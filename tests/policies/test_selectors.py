import math

import pytest

from tactful.errors import OutputError
from tactful.models import Capabilities, Message, Prompt
from tactful.policies.selectors import Option, Question, read_label, selector_for
from tactful.prompts import Prompts
from tests.scripted import ScriptedModel, whole

OPTIONS = (Option("tea", "A pot of tea."), Option("soup", "A bowl of soup."))
REAL, NEUTRAL = (Prompt((Message("user", text),)) for text in ("real", "neutral"))


async def choose(model, **fields):
    return await selector_for(model, Prompts()).choose(Question("meal", REAL, "Which?", OPTIONS, **fields))


def biased(prompt, options):
    return [math.log(each) for each in ([0.9, 0.1] if "neutral" in whole(prompt) else [0.75, 0.25])]


async def test_the_models_bias_is_removed():
    assert (await choose(ScriptedModel(lean=biased))).choice == "tea"
    decision = await choose(ScriptedModel(lean=biased), neutral=NEUTRAL)
    assert decision.choice == "soup"
    assert decision.probabilities == pytest.approx({"tea": 0.25, "soup": 0.75})


async def test_the_prior_weighs_in():
    decision = await choose(ScriptedModel(lean=biased), prior={"tea": 1, "soup": 9})
    assert decision.probabilities == pytest.approx({"tea": 0.25, "soup": 0.75})


async def test_an_option_that_a_server_does_not_show_is_unlikely_but_not_impossible():
    decision = await choose(ScriptedModel(lean=lambda *_: [None, -0.1]))
    assert 0 < decision.probabilities["tea"] < 0.1
    with pytest.raises(OutputError):
        await choose(ScriptedModel(lean=lambda *_: [None, None]))


async def test_without_probabilities_votes_are_counted_and_named():
    answers = iter(["B", "no idea", "(B) soup"])
    decision = await choose(ScriptedModel(lambda *_: next(answers), capabilities=Capabilities()))
    assert (decision.choice, decision.method, decision.votes) == ("soup", "votes", {"tea": 0, "soup": 2})


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("B", "soup"),
        ("**B**", "soup"),
        ("The answer is (A).", "tea"),
        ("A bowl of soup.", "soup"),
        ("I'd say tea", "tea"),
        ("tea or soup", None),
        ("Z", None),
        ("", None),
    ],
)
def test_labels_are_read_as_models_write_them(answer, label):
    assert read_label(answer, OPTIONS) == label
