import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from tactful.eval.labels import preference_bias, score_labels


def test_bias_has_its_worked_value():
    assert preference_bias([[8, 2], [6, 4]]) == pytest.approx(0.5)


def test_guessing_from_the_frequencies_has_no_bias():
    assert preference_bias(np.outer([6, 3, 1], [6, 3, 1])) == pytest.approx(0)


def test_always_guessing_one_label_has_the_greatest_bias():
    assert preference_bias([[5, 0, 0], [3, 0, 0], [2, 0, 0]]) == pytest.approx(np.std([3, 0, 0]))


def test_confusion_has_true_labels_down_in_the_given_order():
    scores = score_labels(["a", "b", "b"], ["b", "b", "c"], order=["unused", "b"])
    assert list(scores.labels) == ["b", "a", "c"]
    assert scores.confusion == [[1, 0, 1], [1, 0, 0], [0, 0, 0]]
    assert [each.recall for each in scores.labels.values()] == [0.5, 0, None]


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd")), min_size=1, max_size=30))
def test_scores_agree_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    scores = score_labels(gold, predicted)
    assert scores.accuracy == pytest.approx(accuracy_score(gold, predicted))
    assert scores.macro_f1 == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert scores.weighted_f1 == pytest.approx(f1_score(gold, predicted, average="weighted"))
    assert 0 <= scores.bias < 2
