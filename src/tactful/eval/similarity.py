"""Closeness in meaning between a reply and a reference: BERTScore and three measures on word vectors."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tactful.errors import InputError
from tactful.extras import needs

DEFAULT_ENCODER = "distilbert/distilbert-base-uncased"

Vectors = NDArray[np.floating]
"""One row for each word of a text."""


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _cosine(first: Vectors, second: Vectors) -> float:
    return float(_unit(first) @ _unit(second))


def embedding_average(reply: Vectors, reference: Vectors) -> float:
    """The cosine between the means of the word vectors."""
    return _cosine(reply.mean(axis=0), reference.mean(axis=0))


def vector_extrema(reply: Vectors, reference: Vectors) -> float:
    """The cosine between vectors that keep, in each dimension, the value farthest from zero."""

    def extrema(words: Vectors) -> Vectors:
        high, low = words.max(axis=0), words.min(axis=0)
        return np.where(high >= -low, high, low)

    return _cosine(extrema(reply), extrema(reference))


def greedy_matching(reply: Vectors, reference: Vectors) -> float:
    """Each word's cosine with its closest in the other text, averaged over words and both directions."""
    cosines = _unit(reply) @ _unit(reference).T
    return float(cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2


def consistency(replies: Vectors) -> float:
    """The mean cosine over all pairs of the replies' embeddings."""
    return float(np.mean([_cosine(*pair) for pair in combinations(replies, 2)]))


ON_WORD_VECTORS = {each.__name__: each for each in (embedding_average, vector_extrema, greedy_matching)}


class Encoder:
    """A BERT-like model. Its hidden states give BERTScore, and its input embeddings are the word vectors."""

    def __init__(self, name: str = DEFAULT_ENCODER) -> None:
        with needs("eval", "BERTScore"):
            from bert_score import BERTScorer
            from bert_score.utils import model2layers
            from transformers import AutoModel, AutoTokenizer
            from transformers.utils import logging
        logging.disable_progress_bar()
        logging.set_verbosity_error()  # it would list the unused weights of the model's head
        try:
            model = AutoModel.from_pretrained(name)
            self._tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot load the encoder {name}: {str(error).splitlines()[0]} "
                "Give --encoder a Hub id or a folder, or 'none' to leave out the measures that need one."
            ) from error
        self.name = name
        self.layer: int = model2layers.get(name) or model2layers.get(
            Path(name).name, model.config.num_hidden_layers
        )
        """The layer that BERTScore's authors tuned for this model; for any other model, the last."""
        self._table = model.get_input_embeddings().weight.detach().float().numpy()
        self._scorer = BERTScorer(model_type=name, num_layers=self.layer, batch_size=16)

    def compare(self, replies: Sequence[str], references: Sequence[str]) -> dict[str, list[float]]:
        """Each measure for each pair. A pair in which either text has no tokens scores 0."""
        pairs = [(self._words(a), self._words(b)) for a, b in zip(replies, references, strict=True)]
        filled = [at for at, pair in enumerate(pairs) if all(map(len, pair))]
        scores = {name: [0.0] * len(pairs) for name in ("bertscore", *ON_WORD_VECTORS)}
        if filled:
            *_, f1 = self._scorer.score([replies[at] for at in filled], [references[at] for at in filled])
            for at, value in zip(filled, f1.tolist(), strict=True):
                scores["bertscore"][at] = value
                for name, measure in ON_WORD_VECTORS.items():
                    scores[name][at] = measure(*pairs[at])
        return scores

    def _words(self, text: str) -> Vectors:
        return self._table[self._tokenizer.encode(text, add_special_tokens=False, truncation=True)]
