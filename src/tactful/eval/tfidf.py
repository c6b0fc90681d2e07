"""Dialogues as TF-IDF vectors of their content words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tactful.dialogue import Dialogue
from tactful.extras import needs

_LETTERS = re.compile(r"[^\W\d_]{2,}")


def tfidf(corpora: Sequence[Sequence[Dialogue]]) -> list[Any]:
    """For each corpus, a sparse row of length 1 for each dialogue. The weights are fitted on all together.

    Words are stemmed where the thesis lemmatises them, since WordNet would be a download.
    """
    with needs("eval", "Comparing dialogues by TF-IDF"):
        from nltk.stem import PorterStemmer
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
    stem = cache(PorterStemmer().stem)

    def terms(dialogue: Dialogue) -> list[str]:
        words = _LETTERS.findall(" ".join(turn.text for turn in dialogue.turns).lower())
        return [stem(word) for word in words if word not in ENGLISH_STOP_WORDS] or [""]

    rows = TfidfVectorizer(analyzer=terms).fit_transform([each for corpus in corpora for each in corpus])
    ends = np.cumsum([len(corpus) for corpus in corpora])
    return [rows[end - len(corpus) : end] for corpus, end in zip(corpora, ends, strict=True)]
