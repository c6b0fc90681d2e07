"""What a metric group is given: the corpora, and the models that may read them."""

import logging
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from tactful.corpora.speakers import lead_speaker
from tactful.corpora.splits import topic_key
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.frameworks import built_in, load_framework
from tactful.models import Model
from tactful.models.embeddings import Embedder, Vectors, embedder
from tactful.prompts import Prompts

log = logging.getLogger(__name__)


@dataclass
class Corpus:
    name: str
    dialogues: list[Dialogue]
    embedder: Embedder = field(default_factory=embedder)
    _vectors: dict[str, Vectors] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def turns(self) -> list[Turn]:
        return [turn for dialogue in self.dialogues for turn in dialogue.turns]

    @cached_property
    def speaker(self) -> str:
        """The one whose turns are judged: the supporter, the tutor, the assistant."""
        return lead_speaker(self.dialogues)

    def vectors(self, dialogues: Sequence[Dialogue]) -> list[Vectors]:
        """For each of these dialogues, a row for each turn."""
        if new := [dialogue for dialogue in dialogues if dialogue.id not in self._vectors]:
            texts = [turn.text for dialogue in new for turn in dialogue.turns]
            flat = self.embedder.embed(texts, Ticker(f"Embedding {self.name}"))
            parts = np.split(flat, np.cumsum([len(dialogue.turns) for dialogue in new])[:-1])
            self._vectors.update(zip([dialogue.id for dialogue in new], parts, strict=True))
        return [self._vectors[dialogue.id] for dialogue in dialogues]

    def sample(self, count: int | None, seed: int = 0) -> list[Dialogue]:
        """`count` dialogues at random, or all if there are no more. A smaller sample starts a larger one."""
        if count is None or count >= len(self.dialogues):
            return self.dialogues
        return random.Random(seed).sample(self.dialogues, len(self.dialogues))[:count]


class Ticker:
    """Says how far slow work has come, every ten seconds."""

    def __init__(self, what: str) -> None:
        self._what, self._last = what, time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._last > 10:
            self._last = time.monotonic()
            log.info("%s: %s of %s", self._what, f"{done:,}", f"{total:,}")


@dataclass
class Study:
    corpora: Sequence[Corpus]
    """The corpus under study, then the reference if there is one."""
    seed: int = 0
    count: int = 20
    """How many dialogues of each corpus a language model reads."""
    concurrency: int = 8
    open_model: Callable[[], Awaitable[Model]] | None = None
    model_given: bool = False
    """Whether the user named a model. The default one is loaded only for a group that they named."""
    prompts: Prompts = field(default_factory=Prompts)
    classifiers: Sequence[Path] = ()
    rubric: str | None = None
    report: bool = False
    """Whether a page will be written."""

    @cached_property
    def skills(self) -> list[str]:
        """Every skill label: in the order of a built-in framework, or else grouped by strategy."""
        found: dict[str | None, dict[str, None]] = {}
        for turn in (turn for corpus in self.corpora for turn in corpus.turns):
            if turn.skill:
                found.setdefault(turn.strategy, {})[turn.skill] = None
        loose = found.pop(None, {})
        met = [skill for group in [*found.values(), loose] for skill in group]
        name = self.corpora[0].dialogues[0].framework
        listed = load_framework(name).skills if name and name in built_in() else {}
        return list(dict.fromkeys([*(skill for skill in listed if skill in met), *met]))

    @cached_property
    def planned_skills(self) -> list[str]:
        """Where skills belong to strategies, one that belongs to none (ESConv's `other`) is left out."""
        kept: set[str | None] = set()
        for corpus in self.corpora:
            planned = {turn.skill for turn in corpus.turns if turn.skill and turn.strategy}
            kept |= planned or {turn.skill for turn in corpus.turns}
        return [skill for skill in self.skills if skill in kept]

    def pairs(self) -> list[tuple[Dialogue, Dialogue]]:
        """Up to `count` dialogues, each with one of the reference: by history, else by topic, else any."""
        if len(self.corpora) < 2:
            raise InputError("A pairwise comparison needs a second corpus. Give one with --against.")
        rng = random.Random(self.seed)
        ours, theirs = (rng.sample(each.dialogues, len(each.dialogues)) for each in self.corpora)
        pairs = []
        for likeness in (_history, lambda each: each.topic and topic_key(each), lambda each: "any"):
            waiting: dict[object, list[Dialogue]] = {}
            for dialogue in theirs:
                waiting.setdefault(likeness(dialogue), []).append(dialogue)
            alone = []
            for dialogue in ours:
                if (mark := likeness(dialogue)) and waiting.get(mark):
                    pairs.append((dialogue, waiting[mark].pop()))
                else:
                    alone.append(dialogue)
            ours, theirs = alone, [each for group in waiting.values() for each in group]
            rng.shuffle(theirs)
        return pairs[: self.count]

    async def model(self) -> Model:
        """The model in the `judge` role."""
        if self.open_model is None:
            raise InputError("This metric group needs a model. Give one with --model.")
        return await self.open_model()


def _history(dialogue: Dialogue) -> object:
    return tuple(turn.text for turn in dialogue.turns[:-1])
