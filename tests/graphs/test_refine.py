import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.assemble import Assembly
from tactful.config import load_settings
from tactful.dialogue import Turn
from tactful.errors import OutputError
from tactful.eval.quality.critic import Critic
from tactful.eval.quality.settings import Refining
from tactful.graphs.refine import build_refine
from tests.scripted import ScriptedModel, whole


def number(utterance):
    """Say a larger number."""
    return float(utterance.text)


def refined(texts, rounds, original=None, **settings):
    """`texts` are the draft and each rewrite; None is an unusable one."""
    heard, rest = [], iter(texts[1:])

    async def rewrite(task, guidance, seed):
        heard.append(guidance)
        if (text := next(rest)) is None:
            raise OutputError("Nothing usable.")
        return Turn(speaker="a", text=str(text))

    graph = build_refine(Critic(Refining(metrics=[number], **settings), None, "support"), rewrite)
    start = {
        "draft": Turn(speaker="a", text=str(texts[0])),
        "rounds": rounds,
        "original": {"number": original},
    }
    return asyncio.run(graph.ainvoke(start))["refinement"], heard


@given(st.integers(-9, 9), st.lists(st.none() | st.integers(-9, 9), max_size=5), st.integers(1, 3))
def test_the_result_is_the_best_seen_and_the_budget_holds(draft, rewrites, patience):
    done, heard = refined([draft, *rewrites], len(rewrites), patience=patience)
    assert done.kept.score == max(each.score for each in done.versions if each.text) >= draft
    assert len(done.versions) == len(heard) + 1 <= len(rewrites) + 1


def test_each_round_revises_the_best_version_and_is_stored():
    done, heard = refined([1, 5, 2, 7], 3)
    assert [each.draft for each in heard] == ["1", "5", "5"]
    assert [(each.text, each.scores["number"]) for each in done.versions] == [
        ("1", 1),
        ("5", 5),
        ("2", 2),
        ("7", 7),
    ]
    assert done.versions[1].feedback[0].advice == "Say a larger number."
    assert (done.best, done.stop) == (3, "budget")


@pytest.mark.parametrize(
    ("texts", "original", "stop", "rounds"),
    [([5, 1, None, 9], None, "no_gain", 2), ([1, 6, 9], 5, "no_weakness", 1), ([6], 5, "no_weakness", 0)],
)
def test_it_stops_early(texts, original, stop, rounds):
    done, heard = refined(texts, 8, original)
    assert (done.stop, len(heard)) == (stop, rounds)


@pytest.mark.parametrize(
    ("strategy", "guidance"), [("append", (("Say a larger number.",), None)), ("resample", ((), None))]
)
def test_the_other_strategies_hide_the_draft(strategy, guidance):
    assert refined([1, 2], 1, strategy=strategy)[1] == [guidance]


async def test_a_reply_gets_other_words_and_keeps_its_plan():
    rising = iter(range(9))

    def later(utterance):
        """Sound warmer."""
        return next(rising)

    turns, model = [Turn(speaker="seeker", text="I lost my job.")], ScriptedModel()
    plain = await Assembly(load_settings(), ScriptedModel()).reply(turns, 1)
    reply = await Assembly(load_settings(refine=2, refining={"metrics": [later]}), model).reply(turns, 1)
    versions = reply.meta["refinement"]["versions"]
    assert versions[0]["text"] == plain.text != reply.text == versions[2]["text"]
    assert (reply.strategy, reply.skill, reply.decisions) == (plain.strategy, plain.skill, plain.decisions)
    assert "Sound warmer." in whole(model.prompts[-1]) and "thought" not in reply.meta
