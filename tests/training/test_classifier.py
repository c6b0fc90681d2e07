import json
import random

import numpy as np
import pytest

from tactful.errors import InputError
from tactful.models.classifier import Classifier
from tactful.models.embeddings import Embedder
from tactful.training import classifier as training
from tactful.training.classifier import train_classifier
from tactful.training.regression import matching_offsets
from tests.labelled import corpus, write


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "corpus.jsonl", corpus())


def table(path, rows):
    path.write_text("dialogue,text,label\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def test_the_command_saves_a_classifier_as_json(tactful, source, tmp_path):
    out = tmp_path / "skills"
    result = tactful("train", "classifier", source, "--out", out, "--embeddings", "none", "--json")
    assert (result.status, json.loads(result.out)["n"], json.loads(result.out)["accuracy"]) == (0, 100, 1)
    assert sorted(path.name for path in out.iterdir()) == ["tactful.json", "weights.json"]
    classifier = Classifier.load(out)
    assert classifier.predict(["What happened?", "Maybe try tea."]) == ["question", "suggestion"]
    assert classifier.probabilities(["", "未知"]).sum(axis=1) == pytest.approx([1, 1])
    assert classifier.probabilities([]).shape == (0, 4)
    assert (classifier.accuracy, classifier.card.origins[0].source) == (1, "corpus.jsonl")


def test_only_keeps_the_named_labels_in_any_spelling(source, tmp_path):
    classifier = train_classifier([source], tmp_path / "a", only=["Question", " Others"], embedder=None)
    assert classifier.labels == ["other", "question"]
    assert classifier.predict(["Bye, regards.", "What happened?"]) == ["other", "question"]
    with pytest.raises(InputError, match="no utterance is labelled 'joke'"):
        train_classifier([source], tmp_path / "b", only=["joke"], embedder=None)


def test_held_out_accuracy_cannot_come_from_remembering_a_dialogue(tmp_path):
    rng = random.Random(0)
    rows = [row for n in range(100) for row in [(n, f"word{n}", rng.choice("ab"))] * 5]
    classifier = train_classifier([table(tmp_path / "a.csv", rows)], tmp_path / "out", embedder=None)
    assert classifier.predict([text for _, text, _ in rows]) == [label for *_, label in rows]
    assert classifier.accuracy < 0.65


def test_a_label_with_one_example_does_no_harm(tmp_path):
    rows = [(n, f"{word} day", word) for n, word in enumerate(["good", "bad"] * 10 + ["odd"])]
    classifier = train_classifier([table(tmp_path / "a.csv", rows)], tmp_path / "out", embedder=None)
    assert (classifier.accuracy, classifier.recall("odd")) == (20 / 21, 0)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(n, "hi", "a") for n in range(9)], "at least two values of 'label'"),
        ([(1, "hi", "a"), (2, "hi", "b")], "at least 5 dialogues"),
        ([(n, "hi", n) for n in range(201)], "the limit is 200"),
        ([(n, f"w{n}", n % 2) for n in range(9)], "nothing to learn from"),
    ],
)
def test_hopeless_data_is_refused_before_anything_is_written(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        train_classifier([table(tmp_path / "a.csv", rows)], tmp_path / "out", embedder=None)
    assert not (tmp_path / "out").exists()


def test_offsets_give_a_rare_label_its_share():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 2000, p=[0.7, 0.2, 0.1])
    logits = np.log([0.7, 0.2, 0.1]) + 0.25 * np.eye(3)[truth] + rng.normal(0, 0.5, (2000, 3))
    assert np.mean(logits.argmax(axis=1) == 2) < 0.02
    predicted = (logits + matching_offsets(logits, truth)).argmax(axis=1)
    assert np.bincount(predicted) == pytest.approx(np.bincount(truth), abs=10)


def test_training_resumes_without_embedding_anything_twice(source, tmp_path, monkeypatch):
    batches = []

    def embed(self, texts, on_progress=None):
        batches.append(texts)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return np.array([[len(text) / 40, "?" in text] for text in texts], dtype=np.float32)

    monkeypatch.setattr(Embedder, "embed", embed)
    monkeypatch.setattr(training, "_CHUNK", 4)
    with pytest.raises(KeyboardInterrupt):
        train_classifier([source], tmp_path / "resumed")
    train_classifier([source], tmp_path / "resumed")
    embedded = [text for batch in batches[:2] + batches[3:] for text in batch]
    assert len(embedded) == len(set(embedded))
    train_classifier([source], tmp_path / "straight")
    resumed, straight = (
        {p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in ("resumed", "straight")
    )
    assert resumed == straight


def test_damaged_weights_are_named(source, tmp_path):
    train_classifier([source], tmp_path / "out", embedder=None)
    (tmp_path / "out/weights.json").write_text(
        '{"labels": ["a"], "intercepts": [], "weights": {}, "idf": {}}'
    )
    with pytest.raises(InputError, match=r"weights\.json is missing or damaged"):
        Classifier.load(tmp_path / "out")


@pytest.mark.model
def test_embeddings_carry_a_label_to_words_never_seen(tmp_path):
    glad, sad = (
        "happy joyful glad cheerful pleased elated",
        "sad miserable gloomy unhappy sorrowful depressed",
    )
    rows = [
        (word, word, label) for label, words in {"up": glad, "down": sad}.items() for word in words.split()
    ]
    classifier = train_classifier([table(tmp_path / "a.csv", rows)], tmp_path / "out")
    assert classifier.predict(["delighted", "heartbroken"]) == ["up", "down"]
