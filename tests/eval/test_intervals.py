import numpy as np
import pytest

from tactful.eval.intervals import Estimate, mean, ratio, relative, shares


def test_the_interval_matches_the_standard_error():
    values = np.random.default_rng(0).normal(5, 2, 400)
    found = mean(values)
    assert found.value == pytest.approx(values.mean())
    assert found.high - found.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_more_turns_of_the_same_dialogues_do_not_narrow_it():
    few, many = mean([0, 1, 1, 0]), mean([0, 1, 1, 0] * 50, by="abcd" * 50)
    assert few == many


def test_missing_is_not_zero():
    assert mean([None, 4.0, None]) == Estimate(value=4, n=1)
    assert mean([None]) is ratio([0, 0], [0, 0]) is relative(None, mean([1])) is None


def test_shares_weigh_turns():
    found = shares([["a", "a", "b"], [], ["a"]])
    assert (found["a"].value, found["b"].value, found["a"].n) == (0.75, 0.25, 2)
