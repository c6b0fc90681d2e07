"""Label fidelity

Whether a turn's words show the skill that it is labelled with, by a classifier trained on people's labels.
"""

from collections.abc import Sequence

from tactful.errors import InputError
from tactful.eval.findings import Findings
from tactful.eval.intervals import mean
from tactful.eval.labels import confusion
from tactful.eval.study import Corpus, Study, Ticker
from tactful.eval.tables import Table
from tactful.models.card import read_card
from tactful.models.classifier import KIND, Classifier

ORDER = 25

Reading = tuple[str, str, str]
"""A turn's dialogue, its skill, and the skill that the classifier sees."""


def by_default(study: Study) -> bool:
    return any(read_card(folder, KIND).details["label"] == "skill" for folder in study.classifiers)


async def measure(study: Study, findings: Findings) -> None:
    fitting = [each for each in map(Classifier.load, study.classifiers) if each.target == "skill"]
    if len(fitting) != 1:
        raise InputError(
            f"Label fidelity needs one --classifier DIR trained on skills, and was given {len(fitting)}. "
            "`tactful train classifier CORPUS --label skill --out DIR` makes one."
        )
    [classifier] = fitting
    readings = [_read(classifier, corpus) for corpus in study.corpora]
    if not any(readings):
        raise InputError(
            f"No turn is labelled with a skill that {classifier.name} knows ({', '.join(classifier.labels)})."
        )

    def agreement(key: str | tuple[str, ...], label: str, parts: Sequence[Sequence[Reading]]) -> None:
        shares = [
            mean([skill == seen for _, skill, seen in part], [id for id, _, _ in part], study.seed)
            for part in parts
        ]
        findings.add(key, label, shares, "higher", ".1%", headline=key == "agreement")

    agreement("agreement", "Turns that show their skill", readings)
    expected = [mean([classifier.recall(skill) for _, skill, _ in part]) for part in readings]
    label = "Held-out training turns, in the same mix"
    findings.add("expected", label, [each and each.value for each in expected], spec=".1%")
    for skill in classifier.labels:
        parts = [[reading for reading in part if reading[1] == skill] for part in readings]
        agreement(("skills", skill), f"  {skill} (held out: {classifier.recall(skill):.0%})", parts)
    findings.keep("turns", [len(part) for part in readings])
    findings.keep("classifier", [{"name": classifier.name, "accuracy": classifier.accuracy}])
    findings.notes.append(classifier.provenance)
    for corpus, part in zip(study.corpora, readings, strict=True):
        if unknown := sum(bool(turn.skill) for turn in corpus.turns) - len(part):
            findings.notes.append(f"It does not know the skills of {unknown:,} turns in {corpus.name}.")
    findings.tables.append(_mistakes(classifier, study.corpora[0].name, readings[0]))


def _read(classifier: Classifier, corpus: Corpus) -> list[Reading]:
    known = [
        (dialogue.id, turn.skill, turn.text)
        for dialogue in corpus.dialogues
        for turn in dialogue.turns
        if turn.skill and turn.skill in classifier.labels
    ]
    seen = classifier.predict([text for _, _, text in known], Ticker(f"Classifying {corpus.name}"))
    return [(id, skill, each) for (id, skill, _), each in zip(known, seen, strict=True)]


def _mistakes(classifier: Classifier, name: str, readings: Sequence[Reading]) -> Table:
    labels = classifier.labels
    counts = confusion([skill for _, skill, _ in readings], [seen for _, _, seen in readings], labels)
    rows = [[label, *row] for label, row in zip(labels, counts.tolist(), strict=True) if any(row)]
    return Table(f"What the turns of {name} read as", ["Labelled", *labels], rows)
