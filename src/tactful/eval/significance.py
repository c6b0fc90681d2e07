"""Whether two systems differ on the same dialogues by more than chance."""

from collections.abc import Callable, Hashable, Mapping
from itertools import product
from typing import TypeVar

import numpy as np

from tactful.eval.intervals import Floats

LEVEL = 0.05
PERMUTATIONS = 2048

K = TypeVar("K", bound=Hashable)
Statistic = Callable[[Floats], float]


def paired_p(first: Floats, second: Floats, statistic: Statistic, seed: int = 0) -> float:
    """The two-sided p-value of a paired permutation test on `statistic` of the column sums.

    Each array has one row of totals for each dialogue. Unlike a bootstrap it holds for a few dialogues too:
    it is exact up to eleven, and five or fewer can never give p < 0.05.
    """
    n = len(first)
    if 2**n <= PERMUTATIONS:
        swaps = np.array(list(product([0, 1], repeat=n)))
    else:
        swaps = np.random.default_rng(seed).integers(2, size=(PERMUTATIONS, n), dtype=np.int8)
        swaps[0] = 0
    ours, theirs, moved = first.sum(axis=0), second.sum(axis=0), swaps @ (second - first)
    with np.errstate(divide="ignore", invalid="ignore"):
        sums = zip((ours + moved).round(9), (theirs - moved).round(9), strict=True)
        gaps = np.abs([statistic(a) - statistic(b) for a, b in sums])
    return float(np.mean(~(gaps < gaps[0] - 1e-9)))  # an undefined gap counts as a large one


def clear_best(systems: Mapping[K, Floats], statistic: Statistic, higher: bool, seed: int = 0) -> K | None:
    """The system that is significantly better than each of the others, if there is one."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {name: statistic(rows.sum(axis=0)) for name, rows in systems.items()}
    if len(values) < 2 or not np.isfinite(list(values.values())).all():
        return None
    leader, *others = sorted(values, key=values.__getitem__, reverse=higher)
    beaten = (paired_p(systems[leader], systems[other], statistic, seed) < LEVEL for other in others)
    return leader if all(beaten) else None
