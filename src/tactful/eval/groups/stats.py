"""Size and skills

Tables 2 and 5 of the thesis. Words are split on white space, turns are not merged, and the standard
deviation is the population's.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tactful.dialogue import Dialogue
from tactful.eval.findings import Findings
from tactful.eval.intervals import Estimate, mean, shares
from tactful.eval.study import Study
from tactful.eval.tables import Table, shown

ORDER = 10
SPEAKERS = 6
"""The most that get a row."""


def _words(dialogue: Dialogue) -> int:
    return sum(len(turn.text.split()) for turn in dialogue.turns)


SIZES: dict[str, Callable[[Dialogue], float]] = {
    "words_per_dialogue": _words,
    "utterances_per_dialogue": lambda dialogue: len(dialogue.turns),
    "words_per_utterance": lambda dialogue: _words(dialogue) / len(dialogue.turns),
}


def by_default(study: Study) -> bool:
    return True


async def measure(study: Study, findings: Findings) -> None:
    findings.add("dialogues", "Dialogues", [len(each.dialogues) for each in study.corpora], headline=True)
    findings.add("utterances", "Utterances", [len(each.turns) for each in study.corpora])
    speakers = [Counter(turn.speaker for turn in each.turns) for each in study.corpora]
    findings.keep("speakers", speakers)
    for name, _ in sum(speakers, Counter()).most_common(SPEAKERS):
        findings.add(None, f"  by {name}", [each.get(name) for each in speakers])
    for name, size in SIZES.items():
        samples = [[size(dialogue) for dialogue in corpus.dialogues] for corpus in study.corpora]
        means, spreads = [mean(each, seed=study.seed) for each in samples], [np.std(each) for each in samples]
        findings.keep(name, [{"mean": np.mean(each), "sd": np.std(each)} for each in samples])
        findings.keep(("intervals", name), means)
        cells = [f"{shown(each, ',.1f')}, sd {sd:,.1f}" for each, sd in zip(means, spreads, strict=True)]
        findings.add(None, name.replace("_", " ").capitalize(), cells, headline=name.startswith("utterances"))
    _skills(study, findings)


def _skills(study: Study, findings: Findings) -> None:
    mixes: list[dict[str, Estimate]] = [
        shares([[turn.skill for turn in each.turns if turn.skill] for each in corpus.dialogues], study.seed)
        for corpus in study.corpora
    ]
    findings.keep("skills", [{skill: share.value for skill, share in mix.items()} for mix in mixes])
    findings.keep("intervals.skills", mixes)
    rows = [
        [skill, *(shown(mix.get(skill, 0.0) if mix else None, ".1%") for mix in mixes)]
        for skill in study.skills
    ]
    if rows:
        findings.tables.append(Table("Share of labelled turns", ["Skill", *findings.names], rows))
