import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics.bleu import BLEU

from tactful.eval import overlap

REFERENCE = "the cat is on the mat"


def test_bleu_clips_repeated_words():
    assert overlap.bleu(["the the the the the the the"], [REFERENCE], 1) == pytest.approx(2 / 7)


@pytest.mark.parametrize(
    ("order", "expected"),
    [(1, 5 / 6), (2, (5 / 6 * 3 / 5) ** (1 / 2)), (3, (5 / 6 * 3 / 5 * 1 / 4) ** (1 / 3)), (4, 0)],
)
def test_bleu_is_the_geometric_mean_of_precisions(order, expected):
    assert overlap.bleu(["The cat sat on the mat"], [REFERENCE], order) == pytest.approx(expected)


def test_bleu_punishes_a_short_reply():
    assert overlap.bleu(["the cat is"], [REFERENCE], 2) == pytest.approx(math.exp(1 - 6 / 3))


def test_bleu_pools_counts_as_sacrebleu_does():
    replies = ["I can do $40, if you pick it up.", "", "Sorry to hear that!"]
    references = ["I can do $45 if you pick it up.", "Hello.", "I'm sorry to hear that."]
    expected = BLEU(lowercase=True, smooth_method="none").corpus_score(replies, [references]).score / 100
    assert overlap.bleu(replies, references) == pytest.approx(expected)
    assert expected > 0.3
    mean = np.mean([overlap.bleu_counts(*pair) for pair in zip(replies, references, strict=True)], axis=0)
    assert overlap.bleu_from_counts(mean) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reply", "reference", "expected"),
    [
        ("police kill the gunman", "police killed the gunman", 0.75),
        ("the gunman kill police", "police killed the gunman", 0.5),
        ("The cat!", REFERENCE, 0.5),
        ("мне очень жаль", "Мне жаль", 0.8),
        ("", REFERENCE, 0),
    ],
)
def test_rouge_l(reply, reference, expected):
    assert overlap.rouge_l(reply, reference) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("a dog sat on my mat", 1 - 0.5 * (1 / 6) ** 3),
        ("a dogs sat on my mats", 1 - 0.5 * (1 / 6) ** 3),
        ("on my mat sat a dog", 1 - 0.5 * (3 / 6) ** 3),
        ("a dog", (1 / 3) / (0.9 + 0.1 / 3) * (1 - 0.5 * (1 / 2) ** 3)),
        ("", 0),
    ],
)
def test_meteor(reply, expected):
    assert overlap.meteor(reply, "A dog sat on my mat.", synonyms=False) == pytest.approx(expected)


def test_meteor_matches_synonyms_only_when_asked():
    assert overlap.meteor("a car", "a auto", synonyms=False) == pytest.approx(0.25)
    if not overlap.has_wordnet():
        pytest.skip("NLTK's WordNet data is not installed")
    assert overlap.meteor("a car", "a auto", synonyms=True) == pytest.approx(1 - 0.5 * (1 / 2) ** 3)


@given(st.text(max_size=40), st.text(max_size=40))
def test_any_text_scores_from_zero_to_one(reply, reference):
    assert 0 <= overlap.bleu([reply], [reference], 2) <= 1
    assert 0 <= overlap.rouge_l(reply, reference) <= 1
    assert 0 <= overlap.meteor(reply, reference, synonyms=False) <= 1
