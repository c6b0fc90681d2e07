import subprocess
import sys
from collections import Counter

import pytest

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.dialogue import Turn
from tactful.errors import InputError
from tactful.frameworks import load_framework
from tactful.policies.learned import LearnedPlanner
from tactful.policies.planner import Plan
from tactful.training.planner import train_planner
from tests.labelled import corpus
from tests.scripted import ScriptedModel

SUPPORT = load_framework("support")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("planner")
    train_planner({"made up": corpus(200)}, out)
    return out


@pytest.fixture(scope="module")
def planner(folder):
    return LearnedPlanner.load(folder, SUPPORT)


async def plan(planner, said, seed=0, earlier=6):
    turns = [*corpus(1)[0].turns[:earlier], Turn(speaker="seeker", text=said)]
    return await planner.skill(turns, await planner.strategy(turns, Plan(), seed), seed)


async def test_it_draws_from_what_it_learned_and_says_why(planner):
    plans = [await plan(planner, "Any advice on my coach?", seed) for seed in range(40)]
    assert Counter(each.skill for each in plans).most_common(1)[0][0] == "suggestion"
    chosen = next(each for each in plans if each.skill == "suggestion")
    strategy, skill = chosen.decisions
    assert (chosen.strategy, strategy.method) == ("action", "learned")
    assert sum(strategy.probabilities.values()) == pytest.approx(1)
    assert "the user asked" in skill.explanation
    assert plans[3] == await plan(planner, "Any advice on my coach?", 3)


async def test_it_keeps_to_the_frameworks_skills_and_their_earliest_turns(planner):
    assert "other" in planner.labels
    assert {(await plan(planner, "Thanks, off to see my boss.", n)).skill for n in range(20)} <= set(
        SUPPORT.skills
    )
    assert "suggestion" not in {(await plan(planner, "Any advice?", n, earlier=0)).skill for n in range(20)}


@pytest.mark.parametrize("length", [0, 1, 400])
async def test_any_history_gets_a_plan_even_without_labels(planner, length):
    turns = [Turn(speaker=("seeker", "supporter")[at % 2], text="") for at in range(length)]
    assert (await planner.strategy(turns, Plan(), 0)).strategy in SUPPORT.strategies


def test_a_planner_for_another_framework_is_refused(folder):
    with pytest.raises(InputError, match="none of which is a skill of the tutoring framework"):
        LearnedPlanner.load(folder, load_framework("tutoring"))


async def test_it_plans_a_generated_dialogue(folder):
    assembly = Assembly(Settings(planner=str(folder), max_turns=8), ScriptedModel())
    replies = (await assembly.dialogue("1", "I lost my job.", 0)).turns[1::2]
    assert {decision.method for turn in replies for decision in turn.decisions} == {"learned"}
    assert {turn.skill for turn in replies} <= {"question", "reflection", "suggestion"}


def test_using_it_needs_no_extra():
    code = "import sys, tactful.policies.learned; print({'sklearn', 'scipy', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
