"""Training the text classifier: logistic regression on TF-IDF terms and sentence embeddings."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tactful.corpora.tables import listed
from tactful.errors import InputError
from tactful.models import embeddings
from tactful.models.card import Card
from tactful.models.classifier import KIND, Classifier
from tactful.models.embeddings import DEFAULT_EMBEDDINGS, Vectors
from tactful.models.linear import tf_idf
from tactful.runs import progress_bar
from tactful.training.examples import Example, label_of, read_examples
from tactful.training.regression import (
    Regression,
    check_labels,
    learn_idf,
)
from tactful.training.saved import UNFINISHED, claim, origin, write_card

_CHUNK = 512


def train_classifier(
    sources: Sequence[str | Path],
    out: str | Path,
    label: str | None = None,
    text: str | None = None,
    only: Sequence[str] = (),
    embedder: str | None = DEFAULT_EMBEDDINGS,
    seed: int = 0,
) -> Classifier:
    """Learn `label` from each utterance's own text, and save the classifier in `out`.

    `text` names a table's text column, and `only` the label values to keep. With no `embedder` it learns from
    terms alone, and needs no torch.
    """
    out, read = Path(out), [read_examples(source, label, text) for source in sources]
    target = read[0][0]
    examples = _kept([example for _, part in read for example in part], only, target)
    texts, labels, groups = map(list, zip(*examples, strict=True))
    check_labels(labels, groups, target)
    idf = learn_idf(texts, min_texts=2)
    if not idf and not embedder:
        raise InputError("No word occurs in two of the texts, so there is nothing to learn from. Add more.")
    with claim(out, KIND):
        vectors = _embed(texts, embedder, out / UNFINISHED) if embedder else None
        regression = Regression((tf_idf(each, idf) for each in texts), labels, c=1.0, vectors=vectors)
        linear, scores = regression.learn(groups, seed, idf, embedder)
        linear.save(out)
        details = {"label": target, "embeddings": embedder, **scores}
        origins = [origin(source, part) for source, (_, part) in zip(sources, read, strict=True)]
        write_card(out, Card(kind=KIND, origins=origins, details=details))
    return Classifier.load(out)


def _kept(examples: list[Example], only: Sequence[str], target: str) -> list[Example]:
    present = {example.label for example in examples}
    for name in only:
        if label_of(name, target, "--only") not in present:
            raise InputError(
                f"--only: no utterance is labelled '{name}'. The labels: {listed(sorted(present))}."
            )
    wanted = {label_of(name, target) for name in only} or present
    return [example for example in examples if example.label in wanted]


def _embed(texts: list[str], name: str, checkpoints: Path) -> Vectors:
    """This is the slow part, so each chunk is kept on disk until training ends."""
    distinct = sorted(set(texts), key=lambda text: (-len(text), text))  # like lengths need little padding
    chunks = [distinct[start : start + _CHUNK] for start in range(0, len(distinct), _CHUNK)]
    paths = [checkpoints / f"{hashlib.sha256(repr((name, c)).encode()).hexdigest()}.npy" for c in chunks]
    vectors: dict[str, Vectors] = {}
    with progress_bar(len(chunks), "batches embedded", sum(path.exists() for path in paths)) as advance:
        for chunk, path in zip(chunks, paths, strict=True):
            if not path.exists():
                np.save(checkpoints / "draft.npy", embeddings.embedder(name).embed(chunk))
                (checkpoints / "draft.npy").replace(path)
                advance()
            vectors.update(zip(chunk, np.load(path, allow_pickle=False), strict=True))
    return np.array([vectors[text] for text in texts])
