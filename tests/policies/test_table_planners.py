from collections import Counter
from itertools import cycle

import pytest

from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.dialogue import Turn
from tactful.models import Capabilities
from tactful.policies.planner import Plan
from tests.scripted import ScriptedModel, babble, whole


def history(length, skill=None):
    return [
        Turn(speaker="supporter", text=f"Go on {at}.", skill=skill)
        if at % 2
        else Turn(speaker="seeker", text="Bad.")
        for at in range(length)
    ]


async def planner(model=None, **settings):
    return await Assembly(load_settings(**settings), model or ScriptedModel()).planner()


async def plan(planner, turns, seed=0):
    made = Plan()
    for stage in (planner.assess, planner.strategy, planner.skill):
        made = await stage(turns, made, seed)
    return made


def voter(exploration="A", distress="A", other="A"):
    letters = {
        "understand the causes": cycle(exploration),
        "How distressed": cycle(distress),
        "": cycle(other),
    }

    def say(prompt, sampling):
        if not sampling.choices:
            return babble(prompt, sampling)
        return next(next(each for key, each in letters.items() if key in prompt.messages[-1].content))

    return ScriptedModel(say)


@pytest.mark.parametrize(
    ("exploration", "distress", "table", "strategy"),
    [
        ("A", "A", "exploration", "exploration"),
        ("C", "A", "action", "action"),
        ("A", "C", "exploration or comforting", "comforting"),
        ("C", "C", "action or comforting", "comforting"),
    ],
)
async def test_voting_follows_table_1(exploration, distress, table, strategy):
    made = await plan(await planner(voter(exploration, distress, "B"), planner="voting"), history(3))
    assert (made.outcomes["table"], made.strategy) == (table, strategy)


async def test_voting_compares_the_mean_of_n_by_k_labels_with_the_threshold():
    settings = {
        "planner": "voting",
        "voting": {"analyses": 2, "labels": 4},
        "thresholds": {"exploration": 0.125},
    }
    [read, *_] = (await plan(await planner(voter("ACCB"), **settings), history(3))).decisions
    assert (read.votes, read.score, read.choice) == (
        {"limited": 2, "partial": 2, "clear": 4},
        0.125,
        "sufficient",
    )
    stricter = await planner(voter("ACCB"), **settings | {"thresholds": {"exploration": 0.13}})
    assert (await plan(stricter, history(3))).outcomes["exploration"] == "insufficient"


async def test_a_tied_vote_goes_to_the_earlier_option():
    made = await plan(await planner(voter(other="BA"), planner="voting", voting={"labels": 2}), history(3))
    assert (made.skill, made.decisions[-1].votes) == ("question", {"question": 3, "restatement": 3})


async def test_analyses_are_chained_and_lead_to_a_coarse_and_a_fine_thought():
    model = voter()
    made = await plan(await planner(model, planner="voting"), history(3))
    last_step = next(each for each in model.prompts if "know enough" in each.messages[-1].content)
    assert "The trouble under discussion is" in whole(last_step)
    assert "last message responds to" in whole(last_step)
    assert made.thought.startswith("The supporter can") and "(In particular" in made.thought


async def skills(planner, turns):
    return Counter([(await plan(planner, turns, seed)).skill for seed in range(150)])


async def test_likelihood_explores_first_then_uses_every_skill_and_samples_no_text():
    likely = await planner(ScriptedModel(say=lambda *_: pytest.fail("sampled")))
    early, late = await skills(likely, history(1)), await skills(likely, history(11))
    assert early.most_common(1)[0][0] == "question"
    assert not early["suggestion"] and not early["information"]
    assert len(late) == 6


async def test_likelihood_avoids_what_it_just_used():
    likely = await planner()
    fresh, used = await skills(likely, history(11)), await skills(likely, history(11, "suggestion"))
    assert used["suggestion"] < fresh["suggestion"] / 2


async def test_the_table_can_be_made_strict():
    strict = await planner(likelihood={"off_table": 0}, thresholds={"exploration": -1, "distress": 1})
    assert set(await skills(strict, history(11))) == {"suggestion", "information"}


async def test_unusable_votes_are_recorded_as_the_prior_alone():
    model = ScriptedModel(lambda *_: "Hmm", capabilities=Capabilities())
    assert {each.method for each in (await plan(await planner(model), history(7))).decisions} == {
        "prior",
        "table",
    }
