"""A text cut to a number of tokens."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Literal

_LONGEST_TOKEN = 32


def clipped(text: str, tokens: int, count: Callable[[str], int], keep: Literal["start", "end"]) -> str:
    """As much of the text's start or end as fits, in whole words where it has any."""

    def part(length: int) -> str:
        return text[:length] if keep == "start" else text[len(text) - length :]

    most = min(len(text), tokens * _LONGEST_TOKEN)
    if most == len(text) and count(text) <= tokens:
        return text
    cut = part(bisect_right(range(1, most + 1), tokens, key=lambda length: count(part(length))))
    return (cut.rpartition(" ")[0] if keep == "start" else cut.partition(" ")[2]) or cut
