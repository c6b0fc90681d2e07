import pytest

from tactful.errors import InputError
from tactful.eval.metric import FunctionMetric
from tactful.eval.quality.critic import Critic
from tactful.eval.quality.fed import aspects
from tactful.eval.quality.reference import Reference
from tactful.eval.quality.settings import DEFAULT_SCORER, Refining
from tests.scripted import ScriptedModel


async def scorer():
    return ScriptedModel()


@pytest.fixture
def critic(tmp_path):
    """Each of a to d has a mean of 10. Their deviations are 1, 2, 4 and 8."""
    rows = [{name: 10 + sign * 2**at for at, name in enumerate("abcd")} for sign in (1, -1)]
    Reference.fit(rows, "test").write(tmp_path / "reference.json")
    ways = {"a": "higher", "b": "lower", "c": "closer", "d": "higher", "own": "higher"}
    metrics = [
        FunctionMetric(name, len, better, f"More {name}.", f"Less {name}.") for name, better in ways.items()
    ]
    return Critic(Refining(metrics=metrics, reference=tmp_path / "reference.json"), scorer, "support")


def named(weaknesses):
    return [(each.advice, each.gap) for each in weaknesses]


def test_the_three_worst_are_ranked_after_normalising_and_in_each_direction(critic):
    found = critic.weaknesses({"a": 8, "b": 16, "c": 14, "d": 6}, {})
    assert named(found) == [("Less b.", -3), ("More a.", -2), ("Less c.", -1)]


def test_the_original_is_the_target_where_there_is_one(critic):
    assert named(critic.weaknesses({"a": 8, "c": 14}, {"a": 7, "c": 22})) == [("More c.", -2)]


def test_a_missing_measure_is_no_weakness_and_escaping_one_gains_nothing(critic):
    assert critic.weaknesses({"a": None, "b": 10}, {}) == []
    draft = {"a": 4, "d": 10}
    assert critic.total({"a": None, "d": 10}, draft, {}) == critic.total(draft, draft, {}) == -3


def test_a_metric_with_nothing_to_compare_with_is_always_advised(critic):
    assert named(critic.weaknesses({"a": 8, "own": 99}, {})) == [("More own.", None), ("More a.", -2)]


def test_a_function_comes_from_a_file_and_its_docstring_is_the_advice(tmp_path):
    (tmp_path / "mine.py").write_text('def brief(turn):\n    """Be brief."""\n    return -len(turn.text)\n')
    settings = Refining(metrics=f"Fluent, {tmp_path}/mine.py:brief")
    metrics = Critic(settings, scorer, "support").suite.metrics
    assert [each.name for each in metrics] == ["fluent", "brief"]
    assert metrics[1].advice(0, 1) == "Be brief."


@pytest.mark.parametrize(
    ("metrics", "message"),
    [(["fedd"], "'fedd' is unknown"), (["absent.py:f"], "cannot load"), ([len, len], "two metrics")],
)
def test_bad_metrics_are_named(metrics, message):
    with pytest.raises(InputError, match=message):
        Critic(Refining(metrics=metrics), scorer, "support")


@pytest.mark.parametrize("kind", ["support", "explanation"])
def test_the_built_in_references_cover_the_default_scorer(kind):
    reference = Reference.built_in(kind)
    assert reference.scorer == f"{DEFAULT_SCORER.name} (follow_up)"
    assert set(reference.measures) >= set(aspects()) - {"overall"}


async def test_another_scorer_is_warned_of(caplog):
    async def other():
        return ScriptedModel(name="another-scorer")

    await Critic(Refining(), other, "support").start()
    assert "not fitted with another-scorer" in caplog.text


def test_a_newer_or_foreign_file_is_no_reference(tmp_path):
    (tmp_path / "new.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="format version 1"):
        Reference.read(tmp_path / "new.json")
