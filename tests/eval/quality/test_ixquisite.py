import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr

from tactful.eval.quality import ixquisite
from tactful.eval.quality.ixquisite import MEASURES

COUNTED = ["minimal_explanations", "lexical_complexity", "reading_grade", "coherence"]


def test_counts_on_a_known_text():
    text = "We met Marie Curie in Paris. She and I saw 3 experiments."
    assert ixquisite.minimal_explanations(text) == pytest.approx(10 * 3 / 12)
    assert ixquisite.coherence(text) == pytest.approx(1 / 12)
    assert ixquisite.lexical_complexity("The cat saw photosynthesis.") == pytest.approx(10 / 4)
    assert ixquisite.reading_grade("The cat sat on the mat.") == pytest.approx((0.39 * 6 + 11.8 - 15.59) / 18)


@pytest.mark.parametrize("text", ["", "...", "光合作用是什么"])
def test_a_measure_that_does_not_apply_is_missing(text):
    assert [each.function(text, "plants") for each in MEASURES] == [None] * 6


def test_synonym_density_needs_a_topic():
    assert ixquisite.synonym_density("Plants turn light into sugar.") is None


@given(st.text(max_size=80))
def test_any_text_can_be_counted(text):
    values = [getattr(ixquisite, name)(text) for name in COUNTED]
    assert len({value is None for value in values}) == 1


@pytest.mark.model
def test_meaning_is_measured():
    close, apart = "Cars, trucks and automobiles.", "Jam, physics and sorrow."
    assert ixquisite.synonym_density(close, "vehicles") > ixquisite.synonym_density(apart, "vehicles") == 0
    assert ixquisite.adaptation(close) > ixquisite.adaptation(apart)


@pytest.mark.parametrize(("name", "least"), list(zip(COUNTED, [0.7, 0.95, 0.95, 0.95], strict=True)))
def test_agrees_with_the_papers_scores(data, name, least):
    paper = json.loads((data / "completion-results/rewired-llama-3.1-8b.json").read_text())
    windows = [
        re.sub(r"\n?Explaine[re]:", "", window.replace("{missing part}", paper["target_turn"][row]))
        for row, window in paper["dialogue"].items()
    ]
    ours = [getattr(ixquisite, name)(window) for window in windows]
    assert pearsonr(ours, list(paper[f"{name}-original"].values()))[0] > least
