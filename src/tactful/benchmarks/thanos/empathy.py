"""Classifiers for EPITOME's three mechanisms of empathy (Sharma et al. 2020), each with levels 0 to 2."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tactful.corpora.files import key
from tactful.errors import InputError
from tactful.models.classifier import Classifier
from tactful.training.classifier import train_classifier

MECHANISMS = {"IP": "interpretations", "EX": "explorations", "ER": "emotional_reactions"}


def empathy_classifiers(folder: Path) -> dict[str, Classifier]:
    """Trained now, on words alone, which takes seconds."""
    files = {}
    for name, stem in MECHANISMS.items():
        found = [path for path in sorted(folder.glob("*")) if key(path.stem).startswith(stem)]
        if len(found) != 1:
            raise InputError(
                f"--empathy: {folder} must hold one file named {stem.replace('_', '-')}*, not {len(found)}."
            )
        files[name] = found[0]
    with TemporaryDirectory() as scratch:
        for name, path in files.items():
            train_classifier([path], Path(scratch, name), label="level", text="response_post", embedder=None)
        return {name: Classifier.load(Path(scratch, name)) for name in files}
