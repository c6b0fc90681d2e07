"""Prompts as tokens, and tokens as text."""

import re
from typing import Any

import jinja2

from tactful.models.base import Message, Prompt, defuse


class Tokens:
    def __init__(self, tokenizer: Any, end_ids: int | list[int] | None) -> None:
        self._tokenizer = tokenizer
        self.ends = {tokenizer.eos_token_id, *(end_ids if isinstance(end_ids, list) else [end_ids])}
        marks = [mark for mark in tokenizer.get_added_vocab() if len(mark.strip()) > 1]
        self._marks = "|".join(map(re.escape, marks)) or "(?!)"

    def render(self, prompt: Prompt) -> str:
        """The prompt in the model's chat template, in which only the template can write a control token."""
        messages = [Message(role, self.defused(content)) for role, content in prompt.messages]
        try:
            text = self._template(messages)
        except jinja2.TemplateError:  # some templates refuse a system message
            first, second, *rest = messages
            text = self._template([Message("user", f"{first.content}\n\n{second.content}"), *rest])
        return text + self.defused(prompt.prefill)

    def _template(self, messages: list[Message]) -> str:
        if not self._tokenizer.chat_template:
            return (self._tokenizer.bos_token or "") + "".join(f"{each.content}\n\n" for each in messages)
        return self._tokenizer.apply_chat_template(
            [each._asdict() for each in messages],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )

    def defused(self, text: str) -> str:
        return defuse(text, self._marks)

    def encode(self, text: str, bare: bool = False) -> list[int]:
        """A rendered template has its own start token; only `bare` text gets one here."""
        return self._tokenizer.encode(text, add_special_tokens=bare, verbose=False)

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def decode(self, tokens: list[int], start: int) -> str:
        """The text of `tokens[start:]`. Decoded alone, it could lose its leading space."""
        lead = max(start - 4, 0)
        before, after = (
            self._tokenizer.decode(part, skip_special_tokens=True, clean_up_tokenization_spaces=False)
            for part in (tokens[lead:start], tokens[lead:])
        )
        return after[len(before) :]

    def starts_word(self, token: int) -> bool:
        return self._tokenizer.convert_ids_to_tokens(token).startswith(("Ġ", "▁"))
