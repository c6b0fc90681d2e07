"""95% intervals, bootstrapped by dialogue: the turns of one dialogue are not independent of each other."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tactful.dialogue import Record

RESAMPLES = 1000
_BATCH = 50
Z = 1.96

Floats = NDArray[np.float64]


class Estimate(Record):
    value: float
    low: float | None = None
    """With `high`, the 95% interval. One dialogue gives none."""
    high: float | None = None
    n: int
    """The dialogues, or other independent items, behind it."""


def resampled_sums(rows: ArrayLike, seed: int = 0) -> Floats:
    """`rows` has one row of totals for each dialogue. Each row of the result sums one resample of them."""
    table = np.asarray(rows, dtype=float)
    rng, n = np.random.default_rng(abs(seed)), len(table)
    sums = []
    for _ in range(RESAMPLES // _BATCH):
        places = rng.integers(n, size=(_BATCH, n)) + n * np.arange(_BATCH)[:, None]
        sums.append(np.bincount(places.ravel(), minlength=_BATCH * n).reshape(_BATCH, n) @ table)
    return np.concatenate(sums)


def from_draws(value: float, draws: ArrayLike, n: int) -> Estimate | None:
    """`value` with the middle 95% of `draws`. An undefined value is missing."""
    if not np.isfinite(value):
        return None
    defined = np.asarray(draws)[np.isfinite(draws)]
    if n < 2 or not len(defined):
        return Estimate(value=value, n=n)
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=n)


def bootstrap(rows: ArrayLike, statistic: Callable[[Floats], float], seed: int = 0) -> Estimate | None:
    """Any statistic of column sums, such as an F1 from each dialogue's flattened confusion counts."""
    table = np.asarray(rows, dtype=float)
    if not len(table):
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        draws = [statistic(sums) for sums in resampled_sums(table, seed)]
        return from_draws(statistic(table.sum(axis=0)), draws, len(table))


def ratio(tops: ArrayLike, bottoms: ArrayLike, seed: int = 0) -> Estimate | None:
    """The sum of `tops` over the sum of `bottoms`, given one of each for each dialogue."""
    table = np.column_stack([tops, bottoms])
    return bootstrap(table[table[:, 1] != 0], lambda sums: sums[0] / sums[1], seed)


def mean(
    values: Iterable[float | None], by: Sequence[Hashable] | None = None, seed: int = 0
) -> Estimate | None:
    """The mean of the values that are not missing. `by` gives each one's dialogue, if several share one."""
    totals: dict[Hashable, list[float]] = {}
    for at, value in enumerate(values):
        if value is not None:
            total = totals.setdefault(at if by is None else by[at], [0, 0])
            total[0] += value
            total[1] += 1
    return ratio([top for top, _ in totals.values()], [bottom for _, bottom in totals.values()], seed)


def shares(labels: Sequence[Sequence[Any]], seed: int = 0) -> dict[str, Estimate]:
    """Each label's share of all labels, given those of each dialogue."""
    tallies = [Counter(each) for each in labels if each]
    if not tallies:
        return {}
    names = list(dict.fromkeys(name for tally in tallies for name in tally))
    counts = np.array([[tally[name] for name in names] for tally in tallies])
    values, sums = counts.sum(axis=0) / counts.sum(), resampled_sums(counts, seed)
    draws = sums / sums.sum(axis=1, keepdims=True)
    found = {name: from_draws(values[at], draws[:, at], len(counts)) for at, name in enumerate(names)}
    return {name: share for name, share in found.items() if share}


def relative(ours: Estimate | None, theirs: Estimate | None) -> Estimate | None:
    """The quotient of two independent estimates, with an interval by the delta method."""
    if ours is None or theirs is None or not theirs.value:
        return None
    value = ours.value / theirs.value
    if ours.low is None or ours.high is None or theirs.low is None or theirs.high is None:
        return Estimate(value=value, n=ours.n)
    margin = np.hypot(ours.high - ours.low, value * (theirs.high - theirs.low)) / 2 / abs(theirs.value)
    return Estimate(value=value, low=value - margin, high=value + margin, n=ours.n)
