"""Turns and dialogues with people's ratings of their quality: FED, GRADE, USR, or a table like them."""

import json
import math
import re
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from tactful.corpora import tables
from tactful.corpora.files import key
from tactful.corpora.pairs import alternating, detokenised
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Record, Turn
from tactful.errors import InputError

OVERALL = "overall"
_CONTEXT = ("source", "context")  # USR's `context` is a fact, and its `source` the dialogue
_RESPONSE = ("response", "system_output", "reply")
_RATINGS = ("annotations", "scores", "humanscores", "human_scores", OVERALL, "score", "rating")
_BREAK = re.compile(r"\|\|\||\n")
_TAGGED = re.compile(r"(user|system)\s*:(.*)", re.IGNORECASE | re.DOTALL)


class Rated(Record):
    level: Literal["turn", "dialogue"]
    turns: list[Turn]
    """For a turn, the rated one is the last."""
    speaker: str
    ratings: dict[str, float]
    """The raters' mean for `overall` and each other quality."""


def read_rated(path: Path) -> list[Rated]:
    source = Source(path, frozenset((*_CONTEXT, *_RESPONSE, *_RATINGS)))
    found, unrated = [], []
    for where, value in source.records:
        with reading(where):
            record = keyed(value)
            context, ratings = _field(record, _CONTEXT), _field(record, _RATINGS)
            if context is None or not record.keys() & set(_RATINGS):
                raise InputError(
                    f"{where}: a rated item needs a context and a score, and for a turn a response. "
                    f"Found {tables.listed(value)}."
                )
            named = keyed(ratings) if isinstance(ratings, dict) else {OVERALL: ratings}
            means = {name: mean for name, each in named.items() if (mean := _mean(each)) is not None}
            response = _field(record, _RESPONSE) or None
            if OVERALL in means and (response or isinstance(context, list) or _BREAK.search(context)):
                found.append(_rated(context, response, means))
            else:
                unrated.append(where)
    note_skipped(unrated, "with no overall rating, or with neither a response nor a dialogue")
    if not found:
        raise InputError(f"{path} holds no rated turns or dialogues. Give a FED, GRADE or USR file.")
    return found


def _field(record: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((record[name] for name in names if name in record), None)


def _mean(ratings: Any) -> float | None:
    """GRADE has a list inside a string, and FED has "N/A" with a reason among the numbers."""
    if isinstance(ratings, str) and ratings.lstrip().startswith("["):
        ratings = json.loads(ratings)
    numbers = [
        float(each.replace(",", ".") if isinstance(each, str) else each)
        for each in (ratings if isinstance(ratings, list) else [ratings])
        if each is not None and not (isinstance(each, str) and re.match(r"$|n_?a($|_)", key(each)))
    ]
    return fmean(numbers) if numbers and all(map(math.isfinite, numbers)) else None


def _rated(context: str | list[str], response: str | None, ratings: dict[str, float]) -> Rated:
    lines = context if isinstance(context, list) else _BREAK.split(context)
    lines = [line.strip() for line in lines if line.strip()]
    if lines and _TAGGED.fullmatch(lines[0]):
        turns: list[Turn] = []
        for line in lines:
            tag = _TAGGED.fullmatch(line)
            speaker, text = (
                (tag[1].lower(), tag[2]) if tag else (turns[-1].speaker, f"{turns.pop().text} {line}")
            )
            turns.append(Turn(speaker=speaker, text=text.strip()))
        if response is not None:
            tag = _TAGGED.fullmatch(response.strip())
            turns.append(Turn(speaker="system", text=(tag[2] if tag else response).strip()))
        speaker = "system"
    else:
        turns = alternating(map(detokenised, lines if response is None else [*lines, response]))
        speaker = turns[-1].speaker
    return Rated(
        level="dialogue" if response is None else "turn", turns=turns, speaker=speaker, ratings=ratings
    )
