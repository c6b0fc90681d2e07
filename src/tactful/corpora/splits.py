"""Training splits that share no topic, and the removal of near-duplicate dialogues."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence

from tactful.dialogue import Dialogue
from tactful.errors import InputError

SHINGLE = 3
NEAR = 0.8
"""Two dialogues are near-duplicates when they share this much of their three-word runs (Jaccard)."""
_SKETCH = 16


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def topic_key(dialogue: Dialogue) -> str:
    """The topic without letter case or punctuation. With no topic, the dialogue's text stands for it."""
    return " ".join(_words(dialogue.topic or " ".join(turn.text for turn in dialogue.turns)))


def split(
    dialogues: Sequence[Dialogue], sizes: Mapping[str, float], seed: int = 0
) -> dict[str, list[Dialogue]]:
    """Splits as near to `sizes`, in proportion, as whole topics allow. None is empty."""
    keys = [topic_key(dialogue) for dialogue in dialogues]
    counts = Counter(keys)
    if len(counts) < len(sizes):
        raise InputError(
            f"--split: {len(sizes)} splits need as many different topics, and the corpus has {len(counts)}."
        )
    topics = random.Random(seed).sample(sorted(counts), len(counts))
    topics.sort(key=lambda topic: -counts[topic])  # large topics first, while there is room for them
    room = {name: len(dialogues) * size / sum(sizes.values()) for name, size in sizes.items()}
    wanted, empty, homes = dict(room), list(sizes), {}
    for at, topic in enumerate(topics):
        # Filling splits at the same pace gives each its share of the large topics.
        open_ = empty if len(topics) - at == len(empty) else list(sizes)
        home = homes[topic] = max(open_, key=lambda name: (room[name] - counts[topic] / 2) / wanted[name])
        room[home] -= counts[topic]
        empty = [name for name in empty if name != home]
    return {
        name: [each for each, key in zip(dialogues, keys, strict=True) if homes[key] == name]
        for name in sizes
    }


def _shingles(dialogue: Dialogue) -> set[int]:
    words = _words(" ".join(turn.text for turn in dialogue.turns))
    starts = range(max(len(words) - SHINGLE + 1, 1))
    return {zlib.crc32(" ".join(words[at : at + SHINGLE]).encode()) for at in starts}


def deduplicate(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """The first of each set of near-duplicates.

    Near-duplicates share most of their smallest hashes, so only dialogues that do are compared in full.
    """
    kept: list[Dialogue] = []
    holders: dict[int, list[int]] = {}
    for dialogue in dialogues:
        ours = _shingles(dialogue)
        sketch = sorted(ours)[:_SKETCH]
        shared = Counter(at for value in sketch for at in holders.get(value, ()))
        rivals = (_shingles(kept[at]) for at, count in shared.items() if 4 * count >= len(sketch))
        if not any(len(ours & theirs) >= NEAR * len(ours | theirs) for theirs in rivals):
            for value in sketch:
                holders.setdefault(value, []).append(len(kept))
            kept.append(dialogue)
    return kept
