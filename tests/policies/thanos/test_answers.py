import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.errors import OutputError
from tactful.frameworks import load_framework
from tactful.models import Capabilities, Message, Prompt
from tactful.policies.thanos.answers import MARKER, Thought, ask, read_answer, write_answer
from tactful.policies.thanos.skills import FAMILIES, SKILLS, vocabulary
from tactful.prompts import Prompts
from tests.scripted import ScriptedModel

PROMPT = Prompt((Message("user", "Plan."),))


def test_the_chat_framework_has_the_39_skills_in_their_five_families():
    assert len(set(SKILLS)) == 39
    assert [len(family) for family in FAMILIES.values()] == [17, 4, 5, 9, 4]
    assert {name: tuple(each.skills) for name, each in load_framework("chat").strategies.items()} == FAMILIES


def test_data_with_labels_of_its_own_keeps_its_own_list():
    assert vocabulary(["empathy"]) == SKILLS
    assert vocabulary(["empathy", "ethics", "humour"]) == (*SKILLS, "humour")
    assert vocabulary(["question", "self_disclosure", "other"]) == ("other", "question", "self_disclosure")


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("I see. [RESULT SKILL] Empathy", "empathy"),
        ("### Explanation: I see.\n[RESULT SKILL] self disclosure.", "self_disclosure"),
        ("I see. [RESULT SKILL] [RESULT SKILL] **Image-Sharing**", "image_sharing"),
        ("I see. [result skill]: Knowledge Sharing, Empathy", "knowledge_sharing"),
        ("I see. [RESULT SKILL] Juggling\nEmpathy is not it.", None),
        ("I see. [RESULT SKILL]", None),
        ("I see.", None),
    ],
)
def test_untidy_answers(text, skill):
    assert read_answer(text, SKILLS) == ("I see.", skill)


def test_an_explanation_that_was_cut_off_ends_at_its_last_sentence():
    assert read_answer("I see. Then I will", SKILLS, finished=False) == ("I see.", None)


@given(st.lists(st.sampled_from(["I", "Empathy", "\n", "é", MARKER, "]", "."])), st.sampled_from(SKILLS))
def test_any_written_answer_reads_back(words, skill):
    answer = write_answer(Thought(" ".join(["So", *words]), skill))
    assert answer.count(MARKER) == 1
    explanation, read = read_answer(answer, SKILLS)
    assert read == skill and answer.startswith(explanation)


async def test_a_model_that_can_be_guided_goes_on_after_the_marker():
    model = ScriptedModel(lambda prompt, how: how.choices[1] if how.choices else f"I see. {MARKER} Juggling")
    assert await ask(model, Prompts(), PROMPT, ["empathy", "ethics"], 0) == ("I see.", "ethics")
    assert model.prompts[1].prefill == f"I see. {MARKER}"


@pytest.mark.parametrize(("first", "requests"), [(f"I see. {MARKER} Ethics", 1), (f"I see. {MARKER} Odd", 2)])
async def test_any_other_model_is_asked_again_only_if_it_left_the_list(first, requests):
    model = ScriptedModel(lambda prompt, how: "It is ethics." if how.choices else first, None, Capabilities())
    assert await ask(model, Prompts(), PROMPT, SKILLS, 0) == ("I see.", "ethics")
    assert model.usage.requests == requests


@pytest.mark.parametrize("answer", ["", f"{MARKER} Empathy", "I like juggling."])
async def test_no_skill_is_made_up(answer):
    with pytest.raises(OutputError, match="3 attempts"):
        await ask(ScriptedModel(lambda *_: answer, None, Capabilities()), Prompts(), PROMPT, SKILLS, 0)
