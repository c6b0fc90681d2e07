import numpy as np
import pytest

from tactful.errors import InputError
from tactful.eval import similarity
from tactful.models.embeddings import DEFAULT_EMBEDDINGS

REPLY = np.array([[1.0, 0.0], [0.0, -2.0]])
REFERENCE = np.array([[3.0, 4.0]])


def test_embedding_average():
    assert similarity.embedding_average(REPLY, REFERENCE) == pytest.approx((1.5 - 4) / (1.25**0.5 * 5))


def test_vector_extrema_keeps_the_sign():
    words = np.array([[4.0, 1.0], [-1.0, -3.0]])
    assert similarity.vector_extrema(words, np.array([[1.0, 0.0]])) == pytest.approx(4 / 5)
    assert similarity.vector_extrema(words, np.array([[0.0, 1.0]])) == pytest.approx(-3 / 5)


def test_greedy_matching_averages_both_directions():
    assert similarity.greedy_matching(REPLY, REFERENCE) == pytest.approx(((0.6 - 0.8) / 2 + 0.6) / 2)


def test_consistency_is_the_mean_of_three_cosines():
    assert similarity.consistency(np.array([[1, 0], [0, 2], [3, 4]])) == pytest.approx((0 + 0.6 + 0.8) / 3)


@pytest.mark.model
def test_bertscore_is_the_f1_of_greedily_matched_states():
    from transformers import AutoModel, AutoTokenizer

    texts = ["The cat sat down.", "A dog is sitting."]
    scores = similarity.Encoder(DEFAULT_EMBEDDINGS).compare([texts[0], texts[1], ""], [texts[1]] * 3)
    model, tokenizer = (each.from_pretrained(DEFAULT_EMBEDDINGS) for each in (AutoModel, AutoTokenizer))
    a, b = (
        model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].detach().numpy() for text in texts
    )
    cosines = a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    precision, recall = cosines.max(axis=1)[1:-1].mean(), cosines.max(axis=0)[1:-1].mean()
    assert scores["bertscore"][0] == pytest.approx(2 * precision * recall / (precision + recall), abs=1e-4)
    for values in scores.values():
        assert 0 < values[0] < 0.99
        assert values[1:] == pytest.approx([1, 0], abs=1e-4)


@pytest.mark.model
def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot load the encoder .*--encoder"):
        similarity.Encoder(str(tmp_path))
