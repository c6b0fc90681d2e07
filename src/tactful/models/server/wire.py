"""The parts of a server's reply that are read. Everything is optional, since some server omits each."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from tactful.models import replies
from tactful.models.base import Usage


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Token(Part):
    token: str = ""
    logprob: float | None = None


class Position(Part):
    top_logprobs: list[Token] | None = None


class Logprobs(Part):
    content: list[Position] | None = None


class Said(Part):
    content: str | list[dict[str, Any]] | None = None
    reasoning: Any = None
    reasoning_content: Any = None


PromptLogprobs = list[dict[str, Token] | None]
"""For each token of the prompt, by its id. The first has none."""


class Choice(Part):
    message: Said | None = None
    delta: Said | None = None
    finish_reason: str | None = None
    logprobs: Logprobs | None = None
    prompt_logprobs: PromptLogprobs | None = None
    error: Any = None

    @property
    def raw(self) -> str:
        content = (said := self.message or self.delta) and said.content
        if isinstance(content, list):
            return "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
        return content or ""

    @property
    def finished(self) -> bool:
        return self.finish_reason not in ("length", "content_filter")

    @property
    def top_tokens(self) -> list[Token]:
        """The likeliest first tokens."""
        return (
            (self.logprobs.content[0].top_logprobs or []) if self.logprobs and self.logprobs.content else []
        )


class Details(Part):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class Counts(Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: Details | None = None
    completion_tokens_details: Details | None = None


class Reply(Part):
    choices: list[Choice] | None = None
    usage: Counts | None = None
    prompt_logprobs: PromptLogprobs | None = None
    error: Any = None

    @property
    def first(self) -> Choice:
        assert self.choices
        return self.choices[0]

    @property
    def failure(self) -> Any:
        """An error that came with status 200."""
        broken = (
            each for each in self.choices or () if each.error or each.finish_reason in ("error", "abort")
        )
        return self.error or next((each.error or "the reply was abandoned" for each in broken), None)

    @property
    def reasoned(self) -> bool:
        said, details = self.first.message, self.usage and self.usage.completion_tokens_details
        return bool(
            (said and (said.reasoning or said.reasoning_content))
            or (details and details.reasoning_tokens)
            or replies.thinks(self.first.raw)
            or not (self.first.raw or self.first.finished)
        )

    @property
    def prompt_scores(self) -> list[tuple[str, float]]:
        """The id and log-probability of each token of the prompt after the first."""
        positions = self.prompt_logprobs or self.first.prompt_logprobs or []
        tokens = (next(iter(position.items())) for position in positions if position)
        return [(token_id, token.logprob or 0.0) for token_id, token in tokens]

    def add_to(self, usage: Usage) -> None:
        if counts := self.usage:
            usage.prompt_tokens += counts.prompt_tokens or 0
            usage.completion_tokens += counts.completion_tokens or 0
            usage.cached_tokens += (counts.prompt_tokens_details or Details()).cached_tokens or 0
