"""What every back end offers, and what it declares about itself."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Prompt:
    """Chat messages, and the words with which the assistant's answer has already begun."""

    messages: tuple[Message, ...]
    prefill: str = ""
    """Only for models with `capabilities.prefill`. It never ends in a space: templates would trim it."""


@dataclass(frozen=True)
class Sampling:
    """How to draw text. A back end applies what it can, so callers check every completion themselves."""

    max_tokens: int
    temperature: float = 0.0
    seed: int = 0
    n: int = 1
    """Always honoured: a back end without `n` sends several requests with different seeds."""
    stop: tuple[str, ...] = ()
    """Always honoured, and never part of the text."""
    pattern: str | None = None
    """A regular expression for the whole continuation; applied with `capabilities.patterns`."""
    choices: tuple[str, ...] = ()
    """The continuation is exactly one of these; applied with `capabilities.choices`."""
    min_p: float = 0.0
    no_repeat: int = 0
    """A hint: shy away from a run of this many tokens that the prompt or the text already holds."""


@dataclass(frozen=True)
class Completion:
    text: str
    """The continuation alone: no echoed prefill, `<think>` block or stop string."""
    finished: bool = True
    """False when the token cap cut it off."""


@dataclass(frozen=True)
class Capabilities:
    prefill: bool = False
    """Continues a begun answer."""
    patterns: bool = False
    """Keeps to a regular expression."""
    choices: bool = False
    """Keeps to a list of answers, by a pattern or a JSON schema."""
    probabilities: bool = False
    """Answers `weigh`."""
    scoring: bool = False
    """Answers `score`."""
    context_tokens: int | None = None
    """The longest prompt plus answer, where known."""


@dataclass
class Usage:
    requests: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    """The prompt tokens that were not computed again."""
    completion_tokens: int = 0


class Model(Protocol):
    """A language model. It may be called from any event loop, and from several at once."""

    name: str
    capabilities: Capabilities
    usage: Usage

    async def complete(
        self, prompt: Prompt, sampling: Sampling, on_text: Callable[[str], None] | None = None
    ) -> list[Completion]:
        """`sampling.n` continuations.

        With one, `on_text` may be called, on the caller's loop, with the text so far as it grows. Each such
        text is a prefix of the completion's.
        """
        ...

    async def weigh(self, prompt: Prompt, options: Sequence[str]) -> list[float | None]:
        """The log-probability that the answer goes on with each option; None where it is unknown.

        Options should differ from their first letters, since a server shows only the next token.
        """
        ...

    async def score(self, prompt: Prompt | str, continuations: Sequence[str]) -> list[list[float]]:
        """The log-probability of each token of each continuation. A `str` gets no chat template."""
        ...

    def count_tokens(self, text: str) -> int:
        """Exact where the tokenizer is at hand, otherwise an estimate that errs high."""
        ...


_CONTROL_MARKS = r"<\|[^\s<>]{1,40}\|>|</?s>|\[/?INST\]|<(?:start|end)_of_turn>"


def defuse(text: str, marks: str = _CONTROL_MARKS) -> str:
    """`text` with a space inside each chat-template control mark, so that a tokenizer reads it as text."""
    return re.sub(marks, lambda mark: f"{mark[0][0]} {mark[0][1:]}", text)
