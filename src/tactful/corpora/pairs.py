"""Turns for the corpora that name no speakers, and whose text may be split into tokens."""

import re
from collections.abc import Iterable

from tactful.dialogue import Turn

SPEAKERS = ("Speaker A", "Speaker B")

_JOINS = (
    (r" ?’ (?=(?:s|t|m|d|re|ve|ll)\b)| ' (?=(?:s|t|m|d|re|ve|ll)\b)", "'"),
    (r" (?=[,.!?;:%)](?!\d)|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ", ""),
)


def alternating(texts: Iterable[str]) -> list[Turn]:
    return [Turn(speaker=SPEAKERS[at % 2], text=text.strip()) for at, text in enumerate(texts)]


def detokenised(text: str) -> str:
    """`I do n't know , sir .` as people write it, so that overlap with a model's reply means something."""
    text = " ".join(text.split())
    for pattern, joined in _JOINS:
        text = re.sub(pattern, joined, text)
    return text
