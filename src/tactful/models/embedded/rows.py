"""The two kinds of work in a batch: drawing text, and scoring given text."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import torch

from tactful.models.base import Completion, Sampling
from tactful.models.embedded.adapters import Adapter
from tactful.models.embedded.cache import Node
from tactful.models.embedded.constraints import Constraint
from tactful.models.embedded.tokens import Tokens

REPEAT_PENALTY = 2.0
"""In logits. A ban would also remove the one word that grammar allows."""


class Row(ABC):
    def __init__(self, tokens: list[int], first_read: int, longest: int) -> None:
        self.tokens = tokens
        self.first_read = first_read
        """The first position whose logits this row needs. Earlier ones may come from the cache."""
        self.longest = longest
        self.adapter: Adapter | None = None
        self.path: list[Node] = []
        self.cached = 0
        """How many of its tokens did not have to be computed."""
        self.result: Future[Any] = Future()

    def key(self, position: int) -> int:
        """A token's name in the cache. Under another adapter, the same token has other keys and values."""
        return self.tokens[position] + (self.adapter.number << 32 if self.adapter else 0)

    @abstractmethod
    def read(self, logits: Any) -> Any:
        """Take the logits of the next positions. Returns the result, or None until there is one."""


class Scoring(Row):
    """The log-probabilities of `targets`, which follow `prompt` and differ only in their last token."""

    def __init__(self, prompt: list[int], targets: list[list[int]]) -> None:
        tokens = prompt + targets[0][:-1]
        super().__init__(tokens, len(prompt) - 1, len(tokens))
        self._targets = torch.tensor(targets).T
        self._scores: list[Any] = []

    def read(self, logits: Any) -> list[list[float]] | None:
        for position in logits.log_softmax(-1):
            self._scores.append(position[self._targets[len(self._scores)]])
        return torch.stack(self._scores).T.tolist() if len(self._scores) == len(self._targets) else None


class Drawing(Row):
    """One sample, with its own seed, constraint and stop strings."""

    def __init__(
        self,
        prompt: list[int],
        sampling: Sampling,
        seed: int,
        codec: Tokens,
        constraint: Constraint | None,
        on_text: Callable[[str], object] | None,
    ) -> None:
        super().__init__(list(prompt), len(prompt) - 1, len(prompt) + sampling.max_tokens)
        self._start = len(prompt)
        self._sampling, self._codec, self._constraint, self._on_text = sampling, codec, constraint, on_text
        self._state = constraint.start if constraint else 0
        self._generator = torch.Generator().manual_seed(seed % 2**63)

    @property
    def drawn(self) -> int:
        return len(self.tokens) - self._start

    def read(self, logits: Any) -> Completion | None:
        token = self._draw(logits[-1])
        if token in self._codec.ends:
            return Completion(self._codec.decode(self.tokens, self._start))
        self.tokens.append(token)
        text = self._codec.decode(self.tokens, self._start)
        if stops := [text.index(stop) for stop in self._sampling.stop if stop in text]:
            return Completion(text[: min(stops)])
        if self._constraint:
            self._state = self._constraint.advance(self._state, token)
            if self._constraint.exhausted(self._state):
                return Completion(text)
        if len(self.tokens) >= self.longest:
            return Completion(text, finished=False)
        if self._on_text:
            unsure = max(map(len, self._sampling.stop), default=1) - 1  # may yet become a stop string
            self._on_text(text[: max(len(text) - unsure, 0)].rstrip("\ufffd"))
        return None

    def _draw(self, logits: Any) -> int:
        logits[self._repeats()] -= REPEAT_PENALTY
        allowed = self._constraint.allowed(self._state) if self._constraint else torch.arange(len(logits))
        logits = logits[allowed]
        if self._sampling.temperature == 0:
            return int(allowed[logits.argmax()])
        odds = ((logits - logits.max()) / self._sampling.temperature).exp()
        kept = (odds >= self._sampling.min_p).nonzero()[:, 0]
        return int(allowed[kept[torch.multinomial(odds[kept], 1, generator=self._generator)]])

    def _repeats(self) -> list[int]:
        """The words that would repeat an earlier run of tokens. A penalty inside a word would misspell it."""
        lead = self._sampling.no_repeat - 1
        if lead < 1:
            return []
        tokens, tail = self.tokens, self.tokens[-lead:]
        found = {tokens[at] for at in range(lead, len(tokens)) if tokens[at - lead : at] == tail}
        return [token for token in found if self._codec.starts_word(token)]
