"""IXQuisite's six measures of an English explanation (Feldhus et al. 2024), on the paper's scales.

They describe a style, so none is better high or low: a turn should be close to its reference.
"""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from tactful.eval.metric import Better, Utterance
from tactful.extras import needs
from tactful.models.embeddings import embedder

SYNONYM_COSINE = 0.45
_CONJUNCTIONS = {"and", "but", "or", "yet", "nor"}
_QUANTITY = re.compile(
    r"\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|hundred|thousand|[mb]illion"
    r"|first|second|third|half|years|today|tomorrow|yesterday",
    re.IGNORECASE,
)


def minimal_explanations(text: str, topic: str | None = None) -> float | None:
    """Named entities in ten words: runs of numbers, or of capitalised words inside a sentence."""
    entities = 0
    for sentence in _sentences(text):
        named = [
            bool(_QUANTITY.fullmatch(word) or (at and word[0].isupper() and not re.match("I($|')", word)))
            for at, word in enumerate(sentence)
        ]
        entities += sum(this and not last for this, last in zip(named, [False, *named], strict=False))
    return _per_word(10 * entities, text)


def lexical_complexity(text: str, topic: str | None = None) -> float | None:
    """Distinct difficult words in ten words: of several syllables, and not on the Dale-Chall list."""
    unusual = set(_words(text.lower())) - _easy_words()
    return _per_word(10 * sum(_syllables(word) > 1 for word in unusual), text)


def synonym_density(text: str, topic: str | None = None) -> float | None:
    """The share of content words that mean about the same as the topic."""
    terms = _terms(text)
    if not topic or not terms:
        return None
    vectors = embedder().embed([topic, *terms])
    return float((vectors[1:] @ vectors[0] >= SYNONYM_COSINE).mean())


def adaptation(text: str, topic: str | None = None) -> float | None:
    """The mean similarity of two content words: high when a text keeps to one thing."""
    terms = _terms(text)
    if len(terms) < 2:
        return None
    total = embedder().embed(terms).sum(axis=0)
    return float((total @ total - len(terms)) / (len(terms) * (len(terms) - 1)))


def reading_grade(text: str, topic: str | None = None) -> float | None:
    """The Flesch-Kincaid grade over 18. An interjection of a word or two is no sentence."""
    words = _words(text.lower())
    if not words:
        return None
    sentences = max(sum(len(each) > 2 for each in _sentences(text)), 1)
    return (0.39 * len(words) / sentences + 11.8 * sum(map(_syllables, words)) / len(words) - 15.59) / 18


def coherence(text: str, topic: str | None = None) -> float | None:
    """Conjunctions per word."""
    return _per_word(sum(word in _CONJUNCTIONS for word in _words(text.lower())), text)


@dataclass(frozen=True)
class Measure:
    function: Callable[[str, str | None], float | None]
    to_raise: str
    to_lower: str
    better: Better = "closer"

    @property
    def name(self) -> str:
        return self.function.__name__

    async def values(self, utterances: Sequence[Utterance]) -> list[float | None]:
        return await asyncio.to_thread(lambda: [self.function(each.text, each.topic) for each in utterances])

    def advice(self, value: float, target: float) -> str:
        return self.to_raise if value < target else self.to_lower


MEASURES = (
    Measure(minimal_explanations, "Mention a concrete name or number.", "Use fewer names and numbers."),
    Measure(lexical_complexity, "Use more precise terms.", "Use simpler, everyday words."),
    Measure(synonym_density, "Refer to the topic in more than one way.", "Name the topic less often."),
    Measure(adaptation, "Keep to one idea.", "Bring in a comparison from another field."),
    Measure(reading_grade, "Use longer, fuller sentences.", "Use shorter, plainer sentences."),
    Measure(coherence, "Link the ideas with 'and' or 'but'.", "Chain fewer clauses with 'and' or 'but'."),
)


def _words(text: str) -> list[str]:
    """Only words in Latin letters, since the measures say nothing about a text in another script."""
    return re.findall(r"[0-9A-Za-zÀ-ÖØ-öø-ſ]+(?:['-][0-9A-Za-zÀ-ÖØ-öø-ſ]+)*", text.replace("’", "'"))  # noqa: RUF001


def _sentences(text: str) -> list[list[str]]:
    return [_words(sentence) for sentence in re.split(r"(?<=[.!?])\s+|\n", text)]


def _per_word(count: int, text: str) -> float | None:
    words = len(_words(text))
    return count / words if words else None


def _terms(text: str) -> list[str]:
    """Content words, standing in for the original's nouns."""
    with needs("eval", "IXQuisite"):
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    words = set(_words(text.lower())) - ENGLISH_STOP_WORDS
    return sorted(
        word for word in words if word.isalpha() and len(word) > 2 and word[-2:] not in ("ly", "ed")
    )


def _syllables(word: str) -> int:
    return len(_hyphenator().positions(word[:60])) + 1


@cache
def _hyphenator() -> Any:
    # textstat's own count downloads a dictionary at run time. The paper's version of it used Pyphen.
    with needs("eval", "IXQuisite"):
        from pyphen import Pyphen
    return Pyphen(lang="en_US")


@cache
def _easy_words() -> frozenset[str]:
    with needs("eval", "IXQuisite"):
        return frozenset((files("textstat") / "resources/en/easy_words.txt").read_text("utf-8").split())
