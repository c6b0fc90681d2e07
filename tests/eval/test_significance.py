import numpy as np
import pytest
from scipy import stats

from tactful.eval.significance import clear_best, paired_p


def mean(sums):
    return sums[0] / sums[1]


def rows(values):
    return np.array([(0, 0) if value is None else (value, 1) for value in values], dtype=float)


def test_it_is_exact_for_a_few_dialogues():
    assert paired_p(rows([1] * 6), rows([0] * 6), mean) == 2 / 64
    assert paired_p(rows([1] * 5), rows([0] * 5), mean) == 2 / 32
    assert paired_p(rows([0.1, 0.2]), rows([0.1, 0.2]), mean) == 1


@pytest.mark.parametrize("n", [8, 40])
def test_it_agrees_with_scipy(n):
    first, second = np.random.default_rng(n).normal([[0.3], [0]], size=(2, n))
    expected = stats.permutation_test(
        (first, second), lambda a, b, axis: np.mean(a - b, axis), permutation_type="samples", rng=0
    ).pvalue
    assert paired_p(rows(first), rows(second), mean) == pytest.approx(expected, abs=0.03)


def test_the_best_must_beat_every_other():
    systems = {"a": rows([3] * 8), "b": rows([1] * 8), "c": rows([2, 3.9] * 4)}
    assert clear_best(systems, mean, higher=True) is None
    assert clear_best(systems, mean, higher=False) == "b"
    assert clear_best({"a": systems["a"]}, mean, higher=True) is None


def test_few_values_among_many_missing_ones_decide_nothing():
    systems = {"a": rows([1, 1] + [None] * 20), "b": rows([None] * 20 + [0, 0])}
    assert clear_best(systems, mean, higher=True) is None
    assert clear_best(systems | {"b": rows([None] * 22)}, mean, higher=True) is None


def test_equal_systems_are_seldom_told_apart():
    draws = np.random.default_rng(0).normal(size=(200, 3, 7))
    named = [clear_best(dict(enumerate(map(rows, each))), mean, higher=True) for each in draws]
    assert sum(each is not None for each in named) <= 10
