"""Every random draw follows from one seed and a name for the draw, whatever else runs at the time."""

import hashlib
import random
from collections.abc import Mapping


def derive(seed: int, *names: object) -> int:
    """A seed of its own for one draw. It leaves room to count up within the 31 bits that servers take."""
    digest = hashlib.blake2b(repr((seed, *names)).encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 2


def draw(weights: Mapping[str, float], seed: int) -> str:
    """One key, with chances in proportion to the weights."""
    return random.Random(seed).choices(list(weights), list(weights.values()))[0]


def shares(weights: Mapping[str, float]) -> dict[str, float]:
    """The weights scaled to sum to one; equal shares when all are zero."""
    total = sum(weights.values())
    return {key: weight / total if total else 1 / len(weights) for key, weight in weights.items()}
