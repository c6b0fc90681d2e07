"""Topics

What the dialogues are about: the PCA map and BERTopic, as in sections 5.2.3 and 5.2.4 of the thesis.
"""

from functools import partial
from importlib.util import find_spec
from itertools import zip_longest

import numpy as np

from tactful.dialogue import Record
from tactful.eval import charts
from tactful.eval.findings import Chart, Findings
from tactful.eval.study import Corpus, Study
from tactful.eval.tables import Table
from tactful.eval.tfidf import WORD, tfidf
from tactful.extras import needs

ORDER = 45
MAPPED = 1000
"""The most dialogues of each corpus on the map."""
CLUSTERED = 100
"""The most dialogues of each corpus whose utterances are clustered."""
MIN_UTTERANCES = 20
MIN_WORDS = 5
"""Shorter utterances are greetings and thanks, which would fill the largest clusters."""
DIMENSIONS = 50
SHOWN = 15


class Topic(Record):
    words: list[str]
    utterances: int


def by_default(study: Study) -> bool:
    return study.report and find_spec("bertopic") is not None


async def measure(study: Study, findings: Findings) -> None:
    _map(study, findings)
    topics = [_topics(corpus, study.seed) for corpus in study.corpora]
    findings.keep("topics", topics)
    findings.notes.append(
        f"BERTopic with k-means, on the utterances of {MIN_WORDS} words or more in up to {CLUSTERED} "
        f"dialogues of each corpus. It needs {MIN_UTTERANCES} such utterances."
    )
    rows = [
        [f"{', '.join(topic.words)} ({topic.utterances})" if topic else "" for topic in row]
        for row in zip_longest(*(each[:SHOWN] for each in topics))
    ]
    if rows:
        findings.tables.append(Table("Largest topics (utterances)", findings.names, rows))


def _map(study: Study, findings: Findings) -> None:
    with needs("eval", "Mapping topics"):
        from scipy.sparse import vstack
        from sklearn.decomposition import PCA
    samples = [corpus.sample(MAPPED, study.seed) for corpus in study.corpora]
    matrices = tfidf(samples)
    rows = vstack(matrices)
    if min(rows.shape) < 3 or not (rows[1:] != rows[:-1]).nnz:
        return
    projection = PCA(2, svd_solver="arpack", random_state=0).fit(rows)
    points = [projection.transform(each) for each in matrices]
    places = [
        dict(zip([each.id for each in sample], xy.round(4).tolist(), strict=True))
        for sample, xy in zip(samples, points, strict=True)
    ]
    findings.keep("map", places)
    draw = partial(charts.scatter, series=dict(zip(findings.names, points, strict=True)))
    caption = "Each point is a dialogue, placed by PCA of its TF-IDF vector. Neighbours share words."
    findings.charts.append(Chart(caption, draw, (10, 4.6)))


def _topics(corpus: Corpus, seed: int) -> list[Topic]:
    with needs("eval", "Finding topics"):
        from bertopic import BERTopic
        from sklearn.cluster import KMeans
        from sklearn.decomposition import PCA
        from sklearn.feature_extraction.text import CountVectorizer
    sample = corpus.sample(CLUSTERED, seed)
    counter = CountVectorizer(stop_words="english", token_pattern=WORD)
    terms = counter.build_analyzer()
    texts = [turn.text for dialogue in sample for turn in dialogue.turns]
    kept = [at for at, text in enumerate(texts) if len(text.split()) >= MIN_WORDS and terms(text)]
    if len({texts[at] for at in kept}) < MIN_UTTERANCES:
        return []
    vectors = np.concatenate(corpus.vectors(sample))[kept]
    different = len(np.unique(vectors, axis=0))
    # BERTopic's usual UMAP and HDBSCAN compile for minutes on every start; these two take a second.
    model = BERTopic(
        language="multilingual",  # "english" would strip every letter outside ASCII
        umap_model=PCA(min(DIMENSIONS, different), random_state=seed),
        hdbscan_model=KMeans(max(round((different / 2) ** 0.5), 1), n_init=3, random_state=seed),
        vectorizer_model=counter,
    )
    model.fit([texts[at] for at in kept], vectors)
    return [
        Topic(words=[word for word, _ in model.get_topic(topic)[:4] if word], utterances=size)
        for topic, size in sorted(model.topic_sizes_.items(), key=lambda item: -item[1])
    ]
