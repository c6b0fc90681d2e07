"""How one server wants to be asked. Builds request bodies and does no I/O."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from tactful.errors import OutputError
from tactful.models.base import Capabilities, Message, Prompt, Sampling, defuse
from tactful.models.server.grammar import gbnf

THINKING_TOKENS = 2048
"""Added to the cap for a model whose reasoning cannot be switched off."""
_JSON_TOKENS = 32
_MOST_STOPS = 4
_ANSWER = re.compile(r'"answer"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')

Prefill = Literal["continue_final_message", "trailing message"]
Constraint = Literal["structured_outputs", "grammar", "json_schema"]


@dataclass(frozen=True)
class Dialect:
    model: str
    server: str = "OpenAI-compatible"
    context_tokens: int | None = None
    refused: frozenset[str] = frozenset()
    """Parameters that it answers with an error; `system` stands for that role."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Sent with every request: the switch that turns reasoning off, and the user's `extra_body`."""
    thinks: bool = False
    prefill: Prefill | None = None
    constraint: Constraint | None = None
    top_logprobs: int = 0
    native_n: bool = False
    scoring: bool = False

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(
            prefill=self.prefill is not None,
            patterns=self.constraint in ("structured_outputs", "grammar"),
            choices=self.constraint is not None,
            probabilities=self.top_logprobs > 0,
            scoring=self.scoring,
            context_tokens=self.context_tokens,
        )

    def request(self, prompt: Prompt, sampling: Sampling, **more: Any) -> dict[str, Any]:
        as_json = self._as_json(sampling)
        cap = sampling.max_tokens + _JSON_TOKENS * as_json + THINKING_TOKENS * self.thinks
        body = {
            "model": self.model,
            "messages": self._messages(prompt, continued=not as_json),
            "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens": cap,
            "temperature": sampling.temperature,
            "seed": sampling.seed % 2**31,
            **self._constraint(sampling),
            **more,
        }
        if sampling.n > 1:
            body["n"] = sampling.n
        if sampling.min_p and sampling.temperature:
            body["min_p"] = sampling.min_p
        if sampling.stop and not (as_json or self.thinks):  # it would end the JSON or the thought instead
            body["stop"] = list(sampling.stop[:_MOST_STOPS])
        if prompt.prefill and not as_json and self.prefill == "continue_final_message":
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        return {key: value for key, value in body.items() if key not in self.refused} | self.extra

    def unwrapped(self, raw: str, sampling: Sampling) -> str | None:
        """The choice inside a JSON answer. The cap often falls in the white space that follows it."""
        if not (self._as_json(sampling) and (found := _ANSWER.findall(raw))):
            return None
        answer = json.loads(found[-1], strict=False)
        return next((choice for choice in sampling.choices if choice.strip() == answer), None)

    def _as_json(self, sampling: Sampling) -> bool:
        return bool(sampling.choices) and self.constraint == "json_schema"

    def _messages(self, prompt: Prompt, continued: bool) -> list[dict[str, str]]:
        messages: list[dict[str, str]] = []
        said = [*prompt.messages]
        if prompt.prefill:  # JSON cannot continue a begun answer, so then those words end the question
            said.append(Message("assistant" if continued else "user", prompt.prefill))
        for given, content in said:
            role = "user" if given == "system" and "system" in self.refused else given
            if messages and messages[-1]["role"] == role:  # many templates refuse a repeated role
                messages[-1]["content"] += f"\n\n{sendable(content)}"
            else:
                messages.append({"role": role, "content": sendable(content)})
        return messages

    def _constraint(self, sampling: Sampling) -> dict[str, Any]:
        if self._as_json(sampling):
            answer = {"type": "string", "enum": [*dict.fromkeys(each.strip() for each in sampling.choices)]}
            schema = {
                "type": "object",
                "properties": {"answer": answer},
                "required": ["answer"],
                "additionalProperties": False,
            }
            named = {"name": "choice", "strict": True, "schema": schema}
            return {"response_format": {"type": "json_schema", "json_schema": named}}
        if self.constraint == "structured_outputs" and sampling.choices:
            return {"structured_outputs": {"choice": list(sampling.choices)}}
        if self.constraint == "structured_outputs" and sampling.pattern:
            return {"structured_outputs": {"regex": sampling.pattern}}
        pattern = "|".join(map(re.escape, sampling.choices)) or sampling.pattern
        if self.constraint == "grammar" and pattern:
            try:
                return {"grammar": gbnf(pattern)}
            except ValueError as error:
                raise OutputError(f"{self.model} cannot keep to {pattern!r}: {error}.") from None
        return {}


def sendable(text: str) -> str:
    """Without control marks, and without the lone surrogates that UTF-8 cannot hold."""
    return defuse(text).encode(errors="replace").decode()
