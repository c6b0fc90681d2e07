import json

import pytest

from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.eval.classified import LabelMetric
from tactful.eval.metric import score, utterances
from tactful.models.classifier import Classifier
from tactful.training.classifier import train_classifier
from tests.labelled import corpus, write

SAID = [
    ("question", "What happened with your cat?"),
    ("question", "Maybe you could try writing to your cat."),
    ("suggestion", "Maybe you could try writing to your vet."),
    ("information", "Cats sleep a lot, what happened?"),
]
DIALOGUE = Dialogue(id="1", turns=[Turn(speaker="supporter", text=text, skill=skill) for skill, text in SAID])


@pytest.fixture(scope="module")
def skills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train_classifier([write(folder / "people.jsonl", corpus())], folder / "skills", embedder=None)
    return folder / "skills"


async def test_a_classifier_is_a_metric(skills):
    metric = LabelMetric(Classifier.load(skills), "question")
    asked, advised, *_ = await score([metric], utterances(DIALOGUE))
    assert asked["skills:question"] > 0.5 > advised["skills:question"]
    assert "more like" in metric.advice(0.1, 0.8)
    with pytest.raises(InputError, match="has no label 'joke'"):
        LabelMetric(metric.classifier, "joke")


def test_fidelity_is_the_share_of_known_skills_that_the_words_show(tactful, skills, tmp_path):
    path = write(tmp_path / "a.jsonl", [DIALOGUE])
    command = ("evaluate", path, "--metrics", "fidelity,classifiers", "--classifier", skills)
    found = json.loads(tactful(*command, "--json").out)
    assert found["fidelity"]["agreement"]["value"] == pytest.approx(2 / 3)
    assert found["fidelity"]["skills"]["question"]["value"] == 0.5
    assert (found["fidelity"]["skills"]["reflection"], found["fidelity"]["expected"]) == (None, 1)
    assert found["classifiers"]["skills"]["shares"]["suggestion"]["value"] == 0.5
    shown = " ".join(tactful(*command).out.split())
    assert "100.0% held-out accuracy" in shown and "does not know the skills of 1 turns" in shown


def test_fidelity_without_a_classifier_says_how_to_get_one(tactful, tmp_path):
    result = tactful("evaluate", write(tmp_path / "a.jsonl", [DIALOGUE]), "--metrics", "fidelity")
    assert result.status == 2 and "tactful train classifier" in result.err
