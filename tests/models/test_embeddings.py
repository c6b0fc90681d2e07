import numpy as np
import pytest

from tactful.models import embeddings
from tests.corpora.samples import BagEmbedder


def test_each_text_is_embedded_once():
    embedder = BagEmbedder()
    first = embedder.embed(["a long text", "b", "a long text"])
    again = embedder.embed(["c", "b"])
    assert sorted(embedder.encoded) == ["a long text", "b", "c"]
    assert np.array_equal(first[0], first[2]) and np.array_equal(first[1], again[1])


def test_a_call_larger_than_the_cache_is_whole(monkeypatch):
    monkeypatch.setattr(embeddings, "KEPT", 2)
    embedder = BagEmbedder()
    assert embedder.embed(list("abcde")).shape == (5, 64)
    embedder.embed(["a", "e"])
    assert embedder.encoded == list("abcdea")


@pytest.mark.model
def test_like_meanings_are_near():
    fired, sacked, cake = embeddings.embedder().embed(["I lost my job", "I was fired", "This cake is sweet"])
    assert fired @ fired == pytest.approx(1, abs=1e-4)
    assert fired @ sacked > 0.5 > fired @ cake
