"""Word overlap between a reply and a reference: BLEU, ROUGE-L and METEOR, each from 0 to 1."""

import re
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactful.extras import needs

with needs("eval", "Comparing replies with references"):
    from nltk.corpus import wordnet
    from nltk.translate.meteor_score import single_meteor_score
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu.metrics.bleu import BLEU

MAX_ORDER = 4

_BLEU = BLEU(lowercase=True, effective_order=True)


def words(text: str) -> list[str]:
    """Lower-case runs of letters and digits. ROUGE's own tokenizer is the same, but for ASCII only."""
    return re.findall(r"[^\W_]+", text.lower())


_ROUGE = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=words))


def bleu(replies: Sequence[str], references: Sequence[str], order: int = MAX_ORDER) -> float:
    """Corpus BLEU over n-grams up to `order`: sacreBLEU's 13a tokens, lower-cased, with no smoothing."""
    rows = [bleu_counts(*pair) for pair in zip(replies, references, strict=True)]
    return bleu_from_counts([sum(column) for column in zip(*rows, strict=True)], order) if rows else 0.0


def bleu_counts(reply: str, reference: str) -> list[int]:
    """What one reply adds to corpus BLEU: both lengths, then its matched and its total n-grams by order."""
    score = _BLEU.sentence_score(_plain(reply), [_plain(reference)])
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def bleu_from_counts(counts: Sequence[float] | NDArray[np.float64], order: int = MAX_ORDER) -> float:
    """BLEU from the sum, or equally the mean, of `bleu_counts` rows. A bootstrap resamples those rows."""
    # sacreBLEU takes whole lengths, and uses only their ratio.
    length, reference_length = round(counts[0] * 1e9), round(counts[1] * 1e9)
    grams: list[Any] = list(counts[2:])
    matched, total = grams[:order], grams[MAX_ORDER : MAX_ORDER + order]
    score = BLEU.compute_bleu(matched, total, length, reference_length, max_ngram_order=order).score
    return min(float(score) / 100, 1.0)  # rounding can leave a perfect score just above 1


def _plain(text: str) -> str:
    return text.replace("’", "'")


def rouge_l(reply: str, reference: str) -> float:
    """The F1 of the longest common subsequence of words, unstemmed."""
    return float(_ROUGE.score(reference, reply)["rougeL"].fmeasure)


@cache
def has_wordnet() -> bool:
    """Whether NLTK's WordNet data is installed. Nothing here downloads it."""
    try:
        wordnet.ensure_loaded()
    except LookupError:
        return False
    return True


def meteor(reply: str, reference: str, *, synonyms: bool) -> float:
    """NLTK's METEOR on exact words and stems and, with `synonyms`, WordNet. See `has_wordnet`."""
    thesaurus = wordnet if synonyms else SimpleNamespace(synsets=lambda word: [])
    return float(single_meteor_score(words(reference), words(reply), wordnet=thesaurus))
