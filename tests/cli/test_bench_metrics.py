import json
import re

import pytest

from tactful import models
from tactful.benchmarks.metrics import correlations
from tactful.eval.quality.fed import aspects
from tactful.models import Capabilities
from tests.scripted import ScriptedModel

PLEASED = {line for each in aspects().values() for line in each.positive}


@pytest.fixture
def model(monkeypatch):
    """It is the more pleased, the higher the digit in the text."""

    def lean(prompt, lines):
        digit = int(re.findall(r"\d", prompt)[-1]) if isinstance(prompt, str) else 0
        return [digit - 9.0 if line.strip() in PLEASED else -5.0 for line in lines]

    scripted = ScriptedModel(lean=lean)

    async def opened(settings):
        return scripted

    monkeypatch.setattr(models, "open_model", opened)
    return scripted


@pytest.fixture
def ratings(tmp_path):
    items = []
    for level in range(5):
        reply, rated = f"System: {level}" + " er" * (5 - level), {"Overall": [level], "Fluent": [-level]}
        items.append({"context": "User: Hi.", "response": reply, "annotations": rated})
        items.append({"context": f"User: Hi.\n{reply}\nUser: Bye.", "annotations": {"Overall": [level]}})
    (tmp_path / "fed.json").write_text(json.dumps(items))
    return tmp_path / "fed.json"


def test_fed_stands_beside_length_at_both_levels(tactful, model, ratings):
    found = json.loads(tactful("bench", "metrics", ratings, "--aspects", "--json").out)
    for level in ("turn", "dialogue"):
        assert found["fed"][level]["spearman"] == pytest.approx(1)
        assert found["length"][level]["kendall"] == pytest.approx(-1)
    assert found["fed"]["turn"]["aspects"]["fluent"]["pearson"] == pytest.approx(-1)


def test_a_model_that_cannot_score_is_tested_as_a_judge_alone(tactful, model, ratings):
    model.capabilities = Capabilities(choices=True)
    assert tactful("bench", "metrics", ratings).status == 2
    result = tactful("bench", "metrics", ratings, "--judge")
    assert result.status == 0 and "judge" in result.out and "FED is left out" in result.out


def test_missing_scores_are_left_out_and_no_variation_has_no_correlation():
    assert correlations([1, 2, 3, 4], [2, 4, 6, None]) == pytest.approx(
        {"n": 3, "pearson": 1, "spearman": 1, "kendall": 1}
    )
    assert correlations([1, 2, 3], [5, 5, 5])["spearman"] is None


def test_fed_is_a_group_of_evaluate(tactful, model, tmp_path):
    (tmp_path / "talk.txt").write_text("User: Hi.\nBot: 6\nUser: So?\nBot: 8\n")
    result = tactful("evaluate", tmp_path / "talk.txt", "--metrics", "fed", "--model", "any", "--json")
    assert json.loads(result.out)["fed"]["fluent"]["value"] == 3
