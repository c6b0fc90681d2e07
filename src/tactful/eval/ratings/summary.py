"""Answers become win rates or means, confusion matrices and Krippendorff's alpha."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from tactful.eval.intervals import mean
from tactful.eval.judges import Verdict, win_rate
from tactful.eval.ratings.answers import Answer
from tactful.eval.ratings.tasks import SIDES, Key
from tactful.eval.tables import Table, shown
from tactful.extras import needs

LABEL = "corpus label"
SHOWN_MATRICES = 6
"""For each question, in the terminal. The JSON has all."""
_VERDICTS: tuple[Verdict, ...] = ("first", "second", "tie")

ByRater = dict[str, dict[str, int]]
"""Each rater's choice for each task."""


def summarise(key: Key, answers: Sequence[Answer]) -> tuple[dict[str, Any], list[Table]]:
    """The JSON and the tables."""
    questions: dict[str, Any] = {}
    rows, matrices = [], []
    for name, ask in key.questions.items():
        given: ByRater = {}
        for answer in answers:
            if answer.question == name:
                given.setdefault(answer.rater, {})[answer.task] = _unblinded(key, answer)
        labels = [*key.corpora, "tie"] if key.kind == "pairwise" else ask.choices
        figures, cells = {"pairwise": _wins, "likert": _means, "skill": _matches}[key.kind](key, given)
        alpha = krippendorff_alpha(given, len(labels), ordinal=key.kind == "likert")
        if key.kind == "skill":
            given[LABEL] = {task: labels.index(each[0].skill or "") for task, each in key.tasks.items()}
        confusions = _confusions(given, len(labels))
        questions[name] = figures | {"alpha": alpha, "labels": labels, "confusion": confusions}
        rows.append([name.capitalize(), *cells.values(), shown(alpha, ".2f")])
        for each in confusions[:SHOWN_MATRICES]:
            title = "{}: {} (rows) against {} (columns)".format(name.capitalize(), *each["raters"])
            matrices.append(
                Table(
                    title,
                    ["", *labels],
                    [[label, *row] for label, row in zip(labels, each["counts"], strict=True)],
                )
            )
    raters, rated = sorted({each.rater for each in answers}), len({each.task for each in answers})
    note = (
        f"Raters: {len(raters)}. Tasks rated: {rated} of {len(key.tasks)}. Brackets hold 95% intervals, by "
        "dialogue. Alpha needs tasks that two raters answered."
    )
    values = {
        "format_version": 1,
        "kind": key.kind,
        "corpora": key.corpora,
        "raters": raters,
        "rated": rated,
        "tasks": len(key.tasks),
    }
    overview = Table("Ratings", ["Question", *cells, "Krippendorff's alpha"], rows, note)
    return values | {"questions": questions}, [*matrices, overview]


def _unblinded(key: Key, answer: Answer) -> int:
    """For a pair, 0 is the first corpus and 1 the second, on whichever side they stood."""
    if key.kind != "pairwise" or SIDES[answer.choice] == "Tie":
        return answer.choice
    return key.corpora.index(key.tasks[answer.task][answer.choice].corpus)


def _wins(key: Key, given: ByRater) -> tuple[dict[str, Any], dict[str, str]]:
    tasks = [task for choices in given.values() for task in choices]
    verdicts = [_VERDICTS[choice] for choices in given.values() for choice in choices.values()]
    rate, tally = win_rate(verdicts, tasks), Counter(verdicts)
    counts = {"wins": tally["first"], "ties": tally["tie"], "losses": tally["second"]}
    cells = {f"Win rate of {key.corpora[0]}": shown(rate, ".0%")}
    return {"win_rate": rate, **counts}, cells | {name.capitalize(): str(n) for name, n in counts.items()}


def _by_corpus(key: Key, given: ByRater, value: Any) -> dict[str, Any]:
    """For each corpus, the mean of `value(what was shown, choice)`."""
    answers = [(key.tasks[task][0], choice) for choices in given.values() for task, choice in choices.items()]
    dialogues = [origin.dialogue for origin, _ in answers]
    return {
        name: mean(
            [value(origin, choice) if origin.corpus == name else None for origin, choice in answers],
            dialogues,
        )
        for name in key.corpora
    }


def _means(key: Key, given: ByRater) -> tuple[dict[str, Any], dict[str, str]]:
    means = _by_corpus(key, given, lambda origin, choice: choice + 1)
    return {"means": means}, {f"Mean of {name}": shown(each, ".2f") for name, each in means.items()}


def _matches(key: Key, given: ByRater) -> tuple[dict[str, Any], dict[str, str]]:
    same = _by_corpus(
        key, given, lambda origin, choice: key.questions["skill"].choices[choice] == origin.skill
    )
    return {"agreement": same}, {f"Agrees with {name}": shown(each, ".0%") for name, each in same.items()}


def krippendorff_alpha(given: ByRater, choices: int, ordinal: bool) -> float | None:
    """Missing where it is undefined: when no task has two answers, or all of those answers are the same."""
    with needs("eval", "Krippendorff's alpha"):
        import krippendorff
    counts: dict[str, list[int]] = {}
    for answers in given.values():
        for task, choice in answers.items():
            counts.setdefault(task, [0] * choices)[choice] += 1
    shared = np.array([each for each in counts.values() if sum(each) > 1]).reshape(-1, choices)
    if np.count_nonzero(shared.sum(axis=0)) < 2:
        return None
    return float(
        krippendorff.alpha(value_counts=shared, level_of_measurement="ordinal" if ordinal else "nominal")
    )


def _confusions(given: ByRater, choices: int) -> list[dict[str, Any]]:
    """For each two raters, on the tasks that both answered."""
    found = []
    for one, other in combinations(given, 2):
        counts = [[0] * choices for _ in range(choices)]
        both = given[one].keys() & given[other].keys()
        for task in both:
            counts[given[one][task]][given[other][task]] += 1
        if both:
            found.append({"raters": [one, other], "counts": counts})
    return found
