import pytest

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.errors import InputError
from tactful.frameworks import load_framework
from tactful.frameworks.schema import Thanos
from tactful.models import Capabilities, ModelSettings, open_model
from tactful.models.card import Card
from tactful.policies.planner import Plan
from tactful.policies.thanos import ThanosPlanner
from tactful.policies.thanos.skills import SKILLS
from tactful.prompts import Prompts
from tactful.training.saved import write_card
from tests.scripted import FULL, ScriptedModel, whole
from tests.servers import Imitation
from tests.thinkers import WHY, serve, talk, thinker

TURNS = talk(length=3).turns


async def planned(model, framework="support", **changes):
    async def getter():
        return model

    planner = ThanosPlanner(load_framework(framework).model_copy(update=changes), getter, Prompts())
    plan = Plan()
    for stage in (planner.assess, planner.strategy, planner.skill):
        plan = await stage(TURNS, plan, 0)
    return plan


def adapter(folder, skills):
    write_card(
        folder, Card(kind="thanos", origins=[], details={"skills": skills, "recipe": {"model": "base"}})
    )
    return str(folder)


@pytest.mark.parametrize("able", [FULL, Capabilities()])
@pytest.mark.parametrize(
    ("framework", "name", "strategy", "skill", "method"),
    [
        ("support", "Clarification", "exploration", "question", "mapping"),
        ("support", "Image-Sharing", "comforting", "reflection", "unmapped"),
        ("chat", "Preference Elicitation", "task", "preference_elicitation", "thanos"),
    ],
)
async def test_the_answer_becomes_a_plan_in_the_frameworks_terms(
    able, framework, name, strategy, skill, method
):
    plan = await planned(thinker(name, capabilities=able), framework)
    assert (plan.strategy, plan.skill, plan.decisions[-1].method) == (strategy, skill, method)
    assert plan.decisions[0].explanation == WHY
    assert plan.thought == (None if method == "unmapped" else f"{WHY} The skill to use is {name}.")


async def test_without_a_mapping_the_list_is_the_frameworks_own():
    model = thinker("Suggestion")
    assert (await planned(model, thanos=None)).skill == "suggestion"
    assert "Empathy" not in whole(model.prompts[0])


async def test_an_adapter_chooses_among_the_labels_that_it_learned(tmp_path):
    model = thinker("Question", name=adapter(tmp_path, ["other", "question"]))
    assert (await planned(model)).skill == "question"
    assert "one of: Other, Question." in whole(model.prompts[0])
    with pytest.raises(InputError, match="learned none of the chat"):
        await planned(model, "chat")


async def test_a_misspelt_mapping_is_refused():
    with pytest.raises(InputError, match=r"thanos\.skills\.Emphaty"):
        await planned(
            thinker("Empathy"), thanos=Thanos(skills={"Emphaty": "reflection"}, unmapped="question")
        )


async def test_the_thought_guides_the_reply_and_a_draft_that_shows_it_is_redrawn(monkeypatch):
    drafts = iter([f'. {WHY}"', ' [RESULT SKILL] Empathy."', ' hard to carry alone."'])
    writer = ScriptedModel(lambda *_: next(drafts))
    serve(monkeypatch, writer, mind=thinker("Empathy"))
    reply = await Assembly(Settings(planner="thanos:mind")).reply(TURNS, 0)
    assert reply.skill == "reflection" and WHY in whole(writer.prompts[0])
    assert "worried" not in reply.text and "RESULT" not in reply.text


async def test_self_chat_in_the_chat_framework_keeps_the_private_brief_from_the_planner():
    model = thinker("Knowledge Sharing")
    settings = Settings(planner="thanos", framework="chat", max_turns=4)
    dialogue = await Assembly(settings, model).dialogue("a", "I bought a kayak", 0)
    assert [turn.skill for turn in dialogue.turns[1::2]] == ["knowledge_sharing"] * 2
    plans = [whole(prompt) for prompt in model.prompts if "### Dialogue:" in whole(prompt)]
    assert plans and not any(dialogue.meta["brief"]["persona"] in text for text in plans)


@pytest.mark.parametrize("kind", ["vllm", "ollama", "openai"])
async def test_a_served_model_that_leaves_the_list_is_brought_back_to_it(kind):
    def say(body):
        return (
            f"{WHY} [RESULT SKILL] Juggling"
            if body["messages"][-1]["content"].endswith("Explanation:")
            else None
        )

    with Imitation(kind, say=say) as server:
        plan = await planned(await open_model(ModelSettings(name="tiny", base_url=server.url)), "chat")
    assert plan.skill in SKILLS and plan.decisions[0].explanation == WHY
