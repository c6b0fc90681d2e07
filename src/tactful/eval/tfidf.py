"""Dialogues as TF-IDF vectors of their content words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tactful.dialogue import Dialogue
from tactful.extras import needs

WORD = r"(?<![\w'’])[^\W\d_]{2,}(?![\w'’])"
"""Letters alone. A contraction is left out whole, so that "don't" leaves no "don" behind."""


def tfidf(corpora: Sequence[Sequence[Dialogue]]) -> list[Any]:
    """For each corpus, a sparse row of length 1 for each dialogue. The weights are fitted on all together.

    Words are stemmed where the thesis lemmatises them, since WordNet would be a download.
    """
    with needs("eval", "Comparing dialogues by TF-IDF"):
        from nltk.stem import PorterStemmer
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
    stem = cache(PorterStemmer().stem)

    def terms(dialogue: Dialogue) -> list[str]:
        words = re.findall(WORD, " ".join(turn.text for turn in dialogue.turns).lower())
        return [stem(word) for word in words if word not in ENGLISH_STOP_WORDS] or [""]

    rows = TfidfVectorizer(analyzer=terms).fit_transform([each for corpus in corpora for each in corpus])
    ends = np.cumsum([len(corpus) for corpus in corpora])
    return [rows[end - len(corpus) : end] for corpus, end in zip(corpora, ends, strict=True)]
