import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.agents.completer import Completer, Completing, usable
from tactful.agents.reviser import Guidance
from tactful.agents.writer import Writing
from tactful.corpora.gaps import Gap
from tactful.dialogue import Turn
from tactful.errors import OutputError
from tactful.models import Capabilities, Completion, ModelSettings, open_model
from tactful.prompts import Prompts
from tests.scripted import ScriptedModel, whole

GAP = Gap(
    id="tides:2",
    dialogue="tides",
    topic="ocean tides",
    level="child",
    speaker="explainer",
    before=[Turn(speaker="explainee", text="Why does the sea move up the beach?")],
    after=[Turn(speaker="explainee", text="So the moon pulls it!")],
    original="The hidden human turn. " * 8,
)


def completer(model, **settings):
    return Completer(model, Prompts(), Completing(**settings), Writing())


@pytest.mark.parametrize(
    "text",
    [
        "Gravity does it.",
        ' "Gravity does it."\n\nThis fits the context.',
        "**Explainer:** Gravity does it.\nExplainee: Oh!",
        'Here is the missing turn:\n\nExplainer: "Gravity does it."',
        '```json\n{"missing part": "Gravity does it."}\n```',
        "Gravity does it. Explainee: Oh!",
    ],
)
def test_wrapping_is_removed(text):
    assert usable(Completion(text), GAP) == "Gravity does it."


@pytest.mark.parametrize("text", ["", "...", "[missing turn]", '{"turn": "Gravity', "so the moon pulls it."])
def test_what_is_no_new_turn_is_unusable(text):
    assert usable(Completion(text), GAP) is None


def test_a_cut_off_turn_keeps_its_whole_sentences():
    assert usable(Completion("It is 3.5 m. Then it goes 2.", finished=True), GAP).endswith("2.")
    assert usable(Completion("It is 3.5 m. Then it", finished=False), GAP) == "It is 3.5 m."
    assert usable(Completion("It is", finished=False), GAP) is None


@given(st.text('ab {}[]":*\n.`', max_size=40), st.booleans())
def test_any_output_gives_one_line_or_nothing(text, finished):
    found = usable(Completion(text, finished), GAP)
    assert found is None or (re.search(r"\w", found) and "\n" not in found)


@pytest.mark.parametrize(
    ("option", "text", "shown"),
    [("topic", "ocean tides", 1), ("speakers", "child", 1), ("open_end", "moon", 0)],
)
async def test_each_option_changes_the_prompt_and_none_shows_the_original(option, text, shown):
    model = ScriptedModel()
    for value in (False, True):
        await completer(model, **{option: value}).fill(GAP, Guidance(), 0)
    assert [text in whole(prompt) for prompt in model.prompts] == [not shown, shown]
    assert not any("hidden human" in whole(prompt) for prompt in model.prompts)


async def test_unusable_drafts_are_redrawn_within_the_budget():
    answers = iter(["", "[gap]", "Gravity."])
    turn = await completer(ScriptedModel(lambda *_: next(answers))).fill(GAP, Guidance(), 0)
    assert (turn.text, turn.meta["drafts"]) == ("Gravity.", 3)
    with pytest.raises(OutputError, match="4 drafts"):
        await completer(ScriptedModel(lambda *_: "")).fill(GAP, Guidance(), 0)


async def test_only_the_longest_turn_is_cut_to_fit_a_small_context():
    model = ScriptedModel(capabilities=Capabilities(context_tokens=600))
    gap = GAP.model_copy(
        update={"before": [Turn(speaker="explainee", text="far " + "word " * 9000 + "near")]}
    )
    await completer(model).fill(gap, Guidance(("Be clear.",), "A draft."), 0)
    prompt = whole(model.prompts[0])
    assert model.count_tokens(prompt) + 96 < 600
    assert all(text in prompt for text in ("near", "So the moon pulls it!", "A draft.", "Be clear."))


@pytest.mark.model
async def test_a_real_model_keeps_to_the_pattern(tiny_name):
    model = await open_model(ModelSettings(name=tiny_name, cache_mb=100))
    turn = await completer(model, max_tokens=48).fill(GAP, Guidance(), 0)
    assert len(turn.text.split()) > 3 and '"' not in turn.text
