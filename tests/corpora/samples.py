"""Small made-up corpora, and an embedder that needs no model."""

import json
import random
import zlib

import numpy as np

from tactful.corpora.formats.esconv import STRATEGIES
from tactful.dialogue import Dialogue, Turn
from tactful.models.embeddings import Embedder
from tests.scripted import SYLLABLES


def talk(id, *texts, skills=(), speakers=("seeker", "supporter"), **facts):
    """Speakers alternate, and the second one's turns get `skills`."""
    labels = iter(skills)
    turns = []
    for at, text in enumerate(texts):
        skill = next(labels, None) if at % 2 else None
        turns.append(Turn(speaker=speakers[at % 2], text=text, skill=skill, strategy=STRATEGIES.get(skill)))
    return Dialogue(id=id, turns=turns, **facts)


def made_up(count, seed=0, turns=6, words=12):
    rng = random.Random(seed)

    def sentence():
        return " ".join("".join(rng.choices(SYLLABLES[:12], k=2)) for _ in range(words))

    return [
        talk(
            f"s{seed}-{number:04d}",
            *(sentence() for _ in range(turns)),
            skills=rng.choices(list(STRATEGIES), k=turns),
            topic=f"topic {number}",
            framework="support",
            end_reason=rng.choice(["resolved", "max_turns"]),
        )
        for number in range(count)
    ]


def saved(path, records):
    lines = [json.dumps(each.model_dump() if isinstance(each, Dialogue) else each) for each in records]
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def said(dialogues):
    return [[(turn.speaker, turn.text, turn.skill) for turn in each.turns] for each in dialogues]


class BagEmbedder(Embedder):
    """Texts are alike when they share words."""

    def __init__(self):
        super().__init__("bag")
        self.encoded = []

    def _encode(self, texts):
        self.encoded += texts
        vectors = np.zeros((len(texts), 64), dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            np.add.at(row, [zlib.crc32(word.encode()) % 64 for word in text.lower().split() or [""]], 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
