"""How well automatic scores agree with people's ratings."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from tactful.corpora.rated import OVERALL, Rated
from tactful.dialogue import Dialogue
from tactful.eval.judges import RubricJudge, judge_all
from tactful.eval.metric import Utterance
from tactful.eval.quality.fed import Fed
from tactful.eval.tables import Table
from tactful.extras import needs

LEVELS = ("turn", "dialogue")
COEFFICIENTS = ("pearson", "spearman", "kendall")

Scores = Mapping[str, float | None]
Method = Callable[[Rated], Awaitable[Scores]]
"""An item's `overall` score, and any other qualities by the raters' names."""


async def length(item: Rated) -> Scores:
    """The words of a turn, or the mean words of the rated speaker's turns."""
    own = [turn for turn in item.turns if turn.speaker == item.speaker]
    words = [len(turn.text.split()) for turn in (own[-1:] if item.level == "turn" else own)]
    return {OVERALL: fmean(words) if words else None}


def by_follow_ups(fed: Fed) -> Method:
    async def method(item: Rated) -> Scores:
        if item.level == "turn":
            return await fed.of_turn(Utterance(item.turns[-1], item.turns[:-1])) or {}
        return await fed.of_dialogue(Dialogue(id="", turns=item.turns), item.speaker) or {}

    return method


def by_judge(judge: RubricJudge, seed: int) -> Method:
    """Its overall score is the mean over its rubric, unless that has an `overall` of its own."""

    async def method(item: Rated) -> Scores:
        start = len(item.turns) - 1 if item.level == "turn" else 0
        scores = await judge.rate(item.turns[start:], item.speaker, item.turns[:start], seed)
        given = [value for value in scores.values() if value is not None]
        return {OVERALL: fmean(given) if given else None} | scores

    return method


async def agreement(
    items: Sequence[Rated], methods: Mapping[str, Method], concurrency: int
) -> dict[str, Any]:
    """By method and level: the correlations with the overall rating, and under `aspects` with the others."""
    correlations([], [])  # a missing extra shows before the wait
    order = sorted(items, key=lambda item: [turn.text for turn in item.turns])  # shared openings stay cached

    async def scored(item: Rated) -> dict[str, Scores]:
        return {name: await method(item) for name, method in methods.items()}

    rows = list(zip(order, await judge_all(scored, order, concurrency, "Scoring"), strict=True))
    return {
        name: {
            level: _level([(item.ratings, scores[name]) for item, scores in rows if item.level == level])
            for level in LEVELS
            if any(item.level == level for item in items)
        }
        for name in methods
    }


def _level(rows: Sequence[tuple[Scores, Scores]]) -> dict[str, Any]:
    shared = dict.fromkeys(name for ratings, scores in rows for name in scores if name in ratings)
    found = {
        name: correlations([ratings.get(name) for ratings, _ in rows], [each.get(name) for _, each in rows])
        for name in [OVERALL, *shared]
    }
    overall = found.pop(OVERALL)
    return overall | ({"aspects": found} if found else {})


def correlations(people: Sequence[float | None], scores: Sequence[float | None]) -> dict[str, Any]:
    """Over the pairs that have both values. They are missing with fewer than three, or with no variation."""
    with needs("eval", "Correlating with ratings"):
        from scipy import stats
    pairs = [pair for pair in zip(people, scores, strict=True) if None not in pair]
    sides = list(zip(*pairs, strict=True))
    defined = len(pairs) > 2 and all(len(set(side)) > 1 for side in sides)
    tests = zip(COEFFICIENTS, (stats.pearsonr, stats.spearmanr, stats.kendalltau), strict=True)
    return {"n": len(pairs)} | {name: float(test(*sides)[0]) if defined else None for name, test in tests}


def agreement_table(found: Mapping[str, Any], note: str) -> Table:
    rows = [
        [
            name,
            level,
            quality.replace("_", " "),
            each["n"],
            *(each[coefficient] for coefficient in COEFFICIENTS),
        ]
        for level in LEVELS
        for name, levels in found.items()
        if level in levels
        for quality, each in {OVERALL: levels[level], **levels[level].get("aspects", {})}.items()
    ]
    columns = ["Method", "Level", "Rating", "n", *map(str.capitalize, COEFFICIENTS)]
    return Table("Agreement with people's ratings", columns, rows, note)
