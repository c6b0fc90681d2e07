"""Planning

Which skills come when, and how dialogues end: section 5.3 of the thesis.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from tactful.dialogue import Dialogue, Turn
from tactful.eval import charts
from tactful.eval.findings import Chart, Findings
from tactful.eval.intervals import Estimate, Floats, from_draws, mean, ratio, resampled_sums, shares
from tactful.eval.study import Corpus, Study
from tactful.eval.tables import Table, shown

ORDER = 20
INTERVALS = 6
TOP_SEQUENCES = 3
CHARTED = 8
"""The most labels in one chart."""


def by_default(study: Study) -> bool:
    return True


async def measure(study: Study, findings: Findings) -> None:
    _endings(study, findings)
    skills = study.planned_skills
    if not skills:
        findings.notes.append("No turn has a skill label.")
        return
    _mix(study, findings, skills)
    repeats = [_repeat_rate(corpus, study.seed) for corpus in study.corpora]
    findings.add("repeat_rate", "Same skill twice running", repeats, "closer", ".1%")
    for hops in (3, 4):
        _sequences(study, findings, skills, hops)
    _trends(study, findings, skills)


def _endings(study: Study, findings: Findings) -> None:
    reasons = [[each.end_reason for each in corpus.dialogues if each.end_reason] for corpus in study.corpora]
    early = [mean([reason != "max_turns" for reason in each], seed=study.seed) for each in reasons]
    findings.add("ended_before_cap", "Dialogues that end before the cap", early, "higher", ".1%", True)
    counts = [Counter(each) for each in reasons]
    findings.keep(
        "end_reasons", [{reason: n / each.total() for reason, n in each.items()} for each in counts]
    )
    for reason, _ in sum(counts, Counter()).most_common():
        values = [each[reason] / each.total() if each else None for each in counts]
        findings.add(None, f"  ended by {reason}", values, spec=".1%")


def _mix(study: Study, findings: Findings, skills: list[str]) -> None:
    labels = [
        [[turn.skill for turn in dialogue.turns if turn.skill in skills] for dialogue in corpus.dialogues]
        for corpus in study.corpora
    ]
    mixes = [shares(each, study.seed) for each in labels]
    findings.keep("skill_mix", mixes)
    draw = partial(charts.bars, labels=skills, series=dict(zip(findings.names, mixes, strict=True)))
    findings.charts.append(Chart("Skill mix, with 95% intervals.", draw))
    if len(labels) == 2:
        counts = [[[each.count(skill) for skill in skills] for each in corpus if each] for corpus in labels]
        distance = _distance(counts[0], counts[1], study.seed) if all(counts) else None
        findings.add("skill_distance", "Skill mix: total variation", [distance], "lower", headline=True)
    if left_out := [skill for skill in study.skills if skill not in skills]:
        findings.notes.append(f"Mix, sequences and trends leave out {', '.join(left_out)} (in no strategy).")


def _distance(ours: list[list[int]], theirs: list[list[int]], seed: int) -> Estimate | None:
    """Total variation: the share of turns that would need another skill for the two mixes to match."""

    def between(a: Floats, b: Floats) -> Any:
        return np.abs(a / a.sum(-1, keepdims=True) - b / b.sum(-1, keepdims=True)).sum(-1) / 2

    draws = between(resampled_sums(ours, seed), resampled_sums(theirs, seed + 1))
    return from_draws(between(np.sum(ours, axis=0), np.sum(theirs, axis=0)), draws, len(ours))


def _runs(dialogue: Dialogue) -> list[list[str]]:
    """Each speaker's skills, in order."""
    by_speaker: dict[str, list[str]] = {}
    for turn in dialogue.turns:
        if turn.skill:
            by_speaker.setdefault(turn.speaker, []).append(turn.skill)
    return list(by_speaker.values())


def _repeat_rate(corpus: Corpus, seed: int) -> Estimate | None:
    same = [[a == b for run in _runs(dialogue) for a, b in pairwise(run)] for dialogue in corpus.dialogues]
    return ratio([sum(each) for each in same], [len(each) for each in same], seed)


def _sequences(study: Study, findings: Findings, skills: list[str], hops: int) -> None:
    """As in the thesis's Table 6, a skill used several times running is one hop."""
    counts: list[Counter[str]] = []
    for corpus in study.corpora:
        runs = [run for dialogue in corpus.dialogues for run in _runs(dialogue)]
        paths = [[skill for skill, _ in groupby(filter(skills.__contains__, run))] for run in runs]
        counts.append(
            Counter(" > ".join(p[at : at + hops]) for p in paths for at in range(len(p) - hops + 1))
        )
    tops = [{path: n / each.total() for path, n in each.most_common(TOP_SEQUENCES)} for each in counts]
    findings.keep(f"sequences_{hops}", tops)
    rows = [
        [path, *(shown(each[path] / each.total() if each else None, ".1%") for each in counts)]
        for path in dict.fromkeys(path for top in tops for path in top)
    ]
    if rows:
        findings.tables.append(Table(f"Commonest {hops}-hop sequences", ["Skills", *findings.names], rows))


def _trends(study: Study, findings: Findings, skills: list[str]) -> None:
    def trend(
        key: tuple[str, ...], caption: str, label: Callable[[Turn], str | None], order: Sequence[str]
    ) -> None:
        found = [_by_interval(corpus, label, study.seed) for corpus in study.corpora]
        findings.keep(key, found)
        series = {name: each for name, each in zip(findings.names, found, strict=True) if any(each)}
        weight: Counter[str] = Counter()
        for interval in (interval for each in found for interval in each):
            weight.update({name: round(1000 * share.value) for name, share in interval.items()})
        common = [name for name, _ in weight.most_common(CHARTED)]
        if series:
            labels = [name for name in dict.fromkeys([*order, *common]) if name in common]
            draw = partial(charts.trends, labels=labels, series=series)
            findings.charts.append(Chart(f"{caption} in each sixth of a dialogue, with 95% intervals.", draw))

    turns = [turn for corpus in study.corpora for turn in corpus.turns]
    strategies = [turn.strategy for turn in turns if turn.strategy]
    trend(("strategies_by_interval",), "Strategies", lambda turn: turn.strategy, strategies)
    trend(
        ("skills_by_interval",), "Skills", lambda turn: turn.skill if turn.skill in skills else None, skills
    )
    features = [each.question for turn in turns for each in turn.decisions if each.score is not None]
    for name in dict.fromkeys(features):
        trend(("features_by_interval", name), f"The planner's reading of {name}", partial(_level, name), ())


def _level(feature: str, turn: Turn) -> str | None:
    return next((each.choice for each in turn.decisions if each.question == feature), None)


def _by_interval(corpus: Corpus, label: Callable[[Turn], str | None], seed: int) -> list[dict[str, Estimate]]:
    """The share of each label in each sixth of the dialogues."""
    labels: list[list[list[str]]] = [[[] for _ in corpus.dialogues] for _ in range(INTERVALS)]
    for number, dialogue in enumerate(corpus.dialogues):
        for at, turn in enumerate(dialogue.turns):
            if name := label(turn):
                labels[INTERVALS * at // len(dialogue.turns)][number].append(name)
    return [shares(each, seed) for each in labels]
