"""Lexical diversity

Distinct-n (Li et al. 2016): the share of a text's n-grams that differ. It falls as a text grows, so two
corpora are compared at equal numbers of words.
"""

import re
from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tactful.eval.findings import Findings
from tactful.eval.intervals import Estimate, Z, mean, relative
from tactful.eval.study import Corpus, Study

ORDER = 30
DRAWS = 20
"""The larger corpus is cut to size this many times, at random."""
_WORD = re.compile(r"\w+(?:'\w+)*")

Ids = NDArray[np.int64]


def by_default(study: Study) -> bool:
    return True


async def measure(study: Study, findings: Findings) -> None:
    texts = [_word_ids(corpus) for corpus in study.corpora]
    words = min(sum(map(len, dialogues)) for dialogues in texts)
    findings.keep("words", [words] * len(texts))
    grams = texts
    for n in (2, 3):
        grams = [_lengthen(shorter, text, n) for shorter, text in zip(grams, texts, strict=True)]
        name, label, headline = f"distinct_{n}", f"Distinct-{n}", n == 2
        within = [
            mean([len(set(ids.tolist())) / len(ids) for ids in each if len(ids)], seed=study.seed)
            for each in grams
        ]
        whole = [_at_size(each, text, words, study.seed) for each, text in zip(grams, texts, strict=True)]
        findings.add(f"{name}.dialogue", f"{label} per dialogue", within, "higher", headline=headline)
        findings.add(f"{name}.corpus", f"{label} over the corpus", whole, "higher", headline=headline)
        if len(whole) == 2:
            quotient = [relative(*whole)]
            findings.add(
                f"{name}.relative", "  relative to the reference", quotient, "higher", ".2f", headline
            )
    findings.notes.append(f"Corpus values are at {words:,} words{' each' * (len(texts) > 1)}.")
    findings.notes.append("Values per dialogue favour shorter dialogues.")


def _word_ids(corpus: Corpus) -> list[Ids]:
    """Each dialogue as one text, in lower case and without punctuation."""
    ids: dict[str, int] = defaultdict(count().__next__)
    texts = (
        " ".join(turn.text for turn in each.turns).lower().replace("’", "'") for each in corpus.dialogues
    )
    return [np.array([ids[word] for word in _WORD.findall(text)], dtype=np.int64) for text in texts]


def _lengthen(shorter: list[Ids], texts: list[Ids], n: int) -> list[Ids]:
    """Each dialogue's n-grams as ids, from its (n-1)-grams and its words."""
    pairs = [grams[:-1] << 32 | words[n - 1 :] for grams, words in zip(shorter, texts, strict=True)]
    ids = np.unique(np.concatenate(pairs), return_inverse=True)[1]
    return np.split(ids, np.cumsum([len(each) for each in pairs])[:-1])


def _at_size(grams: list[Ids], texts: list[Ids], words: int, seed: int) -> Estimate | None:
    """Distinct-n of dialogues drawn at random until they hold `words` words.

    Resampling with replacement would repeat dialogues and so lower every value. The interval comes from the
    jackknife instead, which leaves out one dialogue at a time.
    """
    sizes, rng = np.array([len(text) for text in texts]), np.random.default_rng(seed)
    draws = []
    for _ in range(1 if sizes.sum() == words else DRAWS):
        order = rng.permutation(len(texts))
        totals = np.cumsum(sizes[order])
        last = int(np.searchsorted(totals, words))
        drawn = [grams[at] for at in order[: last + 1]]
        drawn[-1] = drawn[-1][: max(len(drawn[-1]) - (totals[last] - words), 0)]
        if drawn := [each for each in drawn if len(each)]:
            draws.append((*_jackknife(drawn), len(drawn)))
    if not draws:
        return None
    value, _, n = np.mean(draws, axis=0)
    if not (errors := [error for _, error, size in draws if size > 1]):
        return Estimate(value=value, n=round(n))
    error = np.mean(errors)
    return Estimate(value=value, low=max(value - Z * error, 0), high=min(value + Z * error, 1), n=round(n))


def _jackknife(grams: list[Ids]) -> tuple[float, float]:
    """Distinct-n and its standard error."""
    sizes, ids = np.array([len(each) for each in grams]), np.concatenate(grams)
    owners = np.repeat(np.arange(len(grams)), sizes)
    first, last = np.full(ids.max() + 1, len(grams)), np.full(ids.max() + 1, -1)
    np.minimum.at(first, ids, owners)
    np.maximum.at(last, ids, owners)
    distinct = np.count_nonzero(last >= 0)
    if len(grams) < 2:
        return distinct / len(ids), np.nan
    without = (distinct - np.bincount(first[first == last], minlength=len(grams))) / (len(ids) - sizes)
    return distinct / len(ids), np.sqrt((len(grams) - 1) * without.var())
