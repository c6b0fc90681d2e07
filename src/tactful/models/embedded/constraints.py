"""Regular expressions as token masks, through Outlines."""

from functools import cached_property, lru_cache
from typing import Any

import outlines_core
import torch
from outlines.backends.outlines_core import OutlinesCoreBackend
from outlines.models.transformers import TransformerTokenizer


class Constraint:
    """One pattern's automaton. Rows share it, and each keeps its own state."""

    def __init__(self, pattern: str, vocabulary: Any) -> None:
        self._index = outlines_core.Index(pattern, vocabulary)
        self._eos: int = vocabulary.get_eos_token_id()
        self.start: int = self._index.get_initial_state()
        self.allowed = lru_cache(maxsize=64)(self._allowed)

    def _allowed(self, state: int) -> Any:
        return torch.tensor(self._index.get_allowed_tokens(state))

    def advance(self, state: int, token: int) -> int:
        return self._index.get_next_state(state, token)

    def exhausted(self, state: int) -> bool:
        """Only the end can follow, so no forward pass is needed to find that out."""
        allowed = self.allowed(state)
        return len(allowed) == 1 and int(allowed[0]) == self._eos


class Constraints:
    """Builds the vocabulary once, and each pattern once."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.get = lru_cache(maxsize=64)(lambda pattern: Constraint(pattern, self._vocabulary))

    @cached_property
    def _vocabulary(self) -> Any:
        wrapped = TransformerTokenizer(self._tokenizer)
        # An open pattern would admit control tokens, and pieces of characters that may never be completed.
        control = self._tokenizer.get_added_vocab()
        text = {token: wrapped.convert_token_to_string(token) for token in wrapped.get_vocab()}
        usable = {
            token: index
            for token, index in wrapped.get_vocab().items()
            if token not in control and text[token] and "\ufffd" not in text[token]
        }
        return OutlinesCoreBackend.create_outlines_core_vocabulary(
            usable, wrapped.eos_token_id, wrapped.eos_token, text.__getitem__
        )
