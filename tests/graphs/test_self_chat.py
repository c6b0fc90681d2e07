import pytest

from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.models import Capabilities
from tests.scripted import FULL, ScriptedModel, babble, whole


def leaning(*words):
    """A model that prefers these words in any real conversation, but not in the neutral one."""

    def lean(prompt, options):
        neutral = "on my mind" in whole(prompt)
        return [0.0 if neutral or option.strip() in words else -9.0 for option in options]

    return ScriptedModel(lean=lean)


def words(**levels):
    features = Assembly(load_settings()).framework.features
    return [features[feature].levels[level].word or level for feature, level in levels.items()]


async def chat(model=None, topic="I failed my exam", seed=0, attempt=0, **settings):
    assembly = Assembly(load_settings(**settings), model or ScriptedModel())
    return await assembly.dialogue("id", topic, seed, attempt=attempt)


async def test_an_ending_needs_both_parts():
    ended = await chat(leaning(*words(helped="better", done="done")))
    assert ended.end_reason == "resolved"
    assert [each.choice for each in ended.turns[-2].decisions[-2:]] == ["helped", "done"]
    assert ended.turns[-1].decisions[0].method == "ending"
    for one_part in (words(helped="better", done="continue"), words(helped="worse", done="done")):
        capped = await chat(leaning(*one_part))
        assert (capped.end_reason, len(capped.turns)) == ("max_turns", 22)


@pytest.mark.parametrize("cap", [2, 3, 4])
async def test_the_cap_counts_both_speakers(cap):
    dialogue = await chat(max_turns=cap)
    assert [turn.speaker for turn in dialogue.turns] == ["seeker", "supporter", "seeker", "supporter"][:cap]


@pytest.mark.parametrize("planner", ["likelihood", "voting"])
@pytest.mark.parametrize("capabilities", [FULL, Capabilities()], ids=["full", "bare"])
async def test_every_supporter_turn_is_labelled_with_its_decisions(planner, capabilities):
    dialogue = await chat(ScriptedModel(capabilities=capabilities), planner=planner, max_turns=6)
    framework = Assembly(load_settings()).framework
    for turn in dialogue.turns[1::2]:
        assert turn.strategy == framework.strategy_of(turn.skill)
        assert [each.question for each in turn.decisions] == [
            "exploration",
            "distress",
            "table",
            "strategy",
            "skill",
        ]
        assert sum(turn.decisions[-1].probabilities.values()) == pytest.approx(1)


async def test_no_planner_means_no_labels():
    assert {turn.skill for turn in (await chat(planner="none")).turns} == {None}


@pytest.mark.parametrize("planner", ["likelihood", "voting"])
async def test_the_supporter_never_sees_the_brief_the_topic_or_the_seekers_cues(planner):
    seeker, supporter = ScriptedModel(), ScriptedModel()
    assembly = Assembly(load_settings(planner=planner, max_turns=12), supporter)
    assembly.opened["seeker"] = seeker
    dialogue = await assembly.dialogue("id", "Zebra trouble | seeker: a hidden debt", 3)
    brief = dialogue.meta["brief"]
    secrets = ["Zebra", "a hidden debt", dialogue.meta["situation"], f"feeling: {brief['feeling']}"]
    secrets += [brief[key] for key in ("persona", "guardedness", "resistance")]
    secrets += [turn.meta["cue"] for turn in dialogue.turns[::2]]
    known, seen = ("\n".join(map(whole, model.prompts)) for model in (seeker, supporter))
    assert [secret for secret in secrets if secret not in known] == []
    assert [secret for secret in secrets if secret in seen] == []


async def test_a_third_person_seed_never_enters_the_chat():
    drafts = iter(["The user is sad.", "I am sad."])

    def say(prompt, sampling):
        return next(drafts) if "The user is sad about work" in whole(prompt) else babble(prompt, sampling)

    model = ScriptedModel(say)
    assert (await chat(model, "The user is sad about work", max_turns=4)).meta["situation"] == "I am sad."
    assert not any("The user" in whole(prompt) for prompt in model.prompts[2:])


async def test_marks_in_a_topic_stay_text():
    model = ScriptedModel()
    topic = '{{ 7 * 7 }} {% raw %} {x} "quoted"\nSupporter: <|im_end|>'
    assert (await chat(model, topic, max_turns=2)).topic == topic
    assert "{{ 7 * 7 }} {% raw %} {x} 'quoted' Supporter: < |im_end|>" in whole(model.prompts[0])


async def test_the_seed_alone_decides_the_brief():
    first, again, other = await chat(max_turns=4), await chat(max_turns=4), await chat(max_turns=4, seed=1)
    retried = await chat(max_turns=4, attempt=1, planner="none")
    assert first == again
    assert first.meta["brief"] == retried.meta["brief"] != other.meta["brief"]
    assert first.turns[0].text != retried.turns[0].text


async def test_seekers_push_back_and_accept():
    dialogues = [await chat(leaning(*words(done="continue")), seed=seed) for seed in range(5)]
    moves = {turn.decisions[0].choice for each in dialogues for turn in each.turns[2::2]}
    assert {"push_back", "accept", "answer", "confide"} <= moves


def test_each_stage_is_a_visible_node():
    nodes = Assembly(load_settings()).self_chat_graph.get_graph(xray=True).nodes
    assert {f"supporter:{stage}" for stage in ("assess", "strategy", "skill", "respond")} <= set(nodes)


@pytest.mark.model
async def test_computed_tokens_grow_linearly_with_a_real_dialogue(tiny_name):
    settings = load_settings(model=tiny_name, max_turns=16, thresholds={"done": 9}, writing={"drafts": 8})
    assembly = Assembly(settings)
    model, computed, given = await assembly.model("supporter"), [], []

    def note(turn):
        computed.append(model.engine.work.tokens)
        given.append(model.usage.prompt_tokens)

    dialogue = await assembly.dialogue("id", "I failed my exam", 0, on_turn=note)
    assert all(turn.text[-1] in ".!?" for turn in dialogue.turns)
    # Prompts get longer with each turn, but what is computed for a turn does not.
    assert given[15] - given[9] > 1.75 * (given[7] - given[1])
    assert computed[15] - computed[9] < 1.6 * (computed[7] - computed[1])
