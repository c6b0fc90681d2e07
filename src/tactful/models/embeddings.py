"""Sentence embeddings. Each text is embedded once in a process."""

import asyncio
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactful.errors import InputError
from tactful.extras import needs
from tactful.models import compute

DEFAULT_EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
KEPT = 100_000
"""The vectors kept between calls, about 170 MB, so that a server's memory stays bounded."""
_CHUNK = 512

Vectors = NDArray[np.float32]


class Embedder:
    """It loads its model on first use, and may be called from any thread."""

    def __init__(self, name: str = DEFAULT_EMBEDDINGS) -> None:
        self.name = name
        self._known: OrderedDict[bytes, Vectors] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def _model(self) -> Any:
        with needs("eval", "Embedding text"):
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging
        logging.disable_progress_bar()
        try:
            return SentenceTransformer(self.name)
        except OSError as error:
            raise InputError(f"Cannot load the embedding model {self.name}: {error}") from error

    def embed(self, texts: Sequence[str], on_progress: Callable[[int, int], None] | None = None) -> Vectors:
        """One row of length 1 for each text, so that a dot product is a cosine."""
        digests = [hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts]
        with self._lock:
            new = {
                digest: text for digest, text in zip(digests, texts, strict=True) if digest not in self._known
            }
            order = sorted(new, key=lambda digest: len(new[digest]))  # like lengths need little padding
            for start in range(0, len(order), _CHUNK):
                chunk = order[start : start + _CHUNK]
                encoding = compute.shared("cpu").submit(self._encode, [new[digest] for digest in chunk])
                self._known.update(zip(chunk, encoding.result(), strict=True))
                if on_progress:
                    on_progress(start + len(chunk), len(order))
            vectors = np.array([self._known[digest] for digest in digests], dtype=np.float32)
            while len(self._known) > KEPT:
                self._known.popitem(last=False)
        return vectors if digests else np.zeros((0, 0), dtype=np.float32)

    async def aembed(self, texts: Sequence[str]) -> Vectors:
        return await asyncio.to_thread(self.embed, texts)

    def _encode(self, texts: list[str]) -> Vectors:
        return self._model.encode(texts, batch_size=64, normalize_embeddings=True, show_progress_bar=False)


@cache
def _shared(name: str) -> Embedder:
    return Embedder(name)


def embedder(name: str = DEFAULT_EMBEDDINGS) -> Embedder:
    """The process's one embedder for the model `name`."""
    return _shared(name)
