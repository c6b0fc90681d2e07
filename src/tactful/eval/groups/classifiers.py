"""Classified turns

The share of the lead speaker's turns to which each `--classifier` gives each of its labels.
"""

from tactful.errors import InputError
from tactful.eval.findings import Findings
from tactful.eval.intervals import mean
from tactful.eval.study import Study, Ticker
from tactful.models.classifier import Classifier

ORDER = 26


def by_default(study: Study) -> bool:
    return bool(study.classifiers)


async def measure(study: Study, findings: Findings) -> None:
    classifiers = [Classifier.load(folder) for folder in study.classifiers]
    if not classifiers:
        raise InputError("This group needs --classifier DIR. `tactful train classifier` makes one.")
    if len({each.name for each in classifiers}) < len(classifiers):
        raise InputError(
            "Two --classifier folders have the same name, which names their figures. Rename one."
        )
    said = [
        [
            (each.id, turn.text)
            for each in corpus.dialogues
            for turn in each.turns
            if turn.speaker == corpus.speaker
        ]
        for corpus in study.corpora
    ]
    owners = [[id for id, _ in part] for part in said]
    for classifier in classifiers:
        name = classifier.name
        seen = [classifier.predict([text for _, text in part], Ticker(f"Applying {name}")) for part in said]
        for label in classifier.labels:
            shares = [
                mean([each == label for each in part], by, study.seed)
                for part, by in zip(seen, owners, strict=True)
            ]
            findings.add((name, "shares", label), f"{name}: {label}", shares, spec=".1%")
        findings.keep((name, "accuracy"), [classifier.accuracy])
        findings.notes.append(classifier.provenance)
