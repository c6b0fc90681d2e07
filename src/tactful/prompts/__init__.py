"""Prompts are strict Jinja templates beside this file, which users can override by name.

A template is a chat: each `{{ role("user") }}` starts a message, and `{{ role("prefill") }}` starts the
assistant's begun answer. Values are data. They are never rendered again and cannot start a message.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from tactful.errors import InputError
from tactful.models import Message, Prompt, defuse

BUILT_IN = Path(__file__).parent


def one_line(text: str) -> str:
    """Someone's words, fit to stand between double quotes on one line of a transcript."""
    return " ".join(re.sub('["“”]', "'", text).split())


class Prompts:
    """The built-in templates, except where `overrides` has a file of the same name."""

    def __init__(self, overrides: Path | None = None) -> None:
        if overrides and not overrides.is_dir():
            raise InputError(f"prompts: {overrides} is not a folder.")
        self._mark = secrets.token_hex(16)  # unguessable, so that no value can hold it
        self._jinja = SandboxedEnvironment(
            loader=jinja2.FileSystemLoader([overrides, BUILT_IN] if overrides else BUILT_IN, "utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._jinja.globals["role"] = lambda name: f"{self._mark}{name}{self._mark}"
        self._jinja.filters["one_line"] = one_line
        for name in self._jinja.list_templates(["jinja"]):
            if not (BUILT_IN / name).is_file():
                raise InputError(f"prompts: {name} in {overrides} overrides no built-in template.")
            try:
                self._jinja.get_template(name)  # now, so that rendering never reads a file on the event loop
            except (jinja2.TemplateSyntaxError, UnicodeDecodeError) as error:
                raise InputError(f"Prompt template {name}: {error}") from error

    def render(self, name: str, /, **values: Any) -> Prompt:
        return self.extend(Prompt(()), name, **values)

    def extend(self, prompt: Prompt, name: str, /, **values: Any) -> Prompt:
        """`prompt` followed by a template.

        Text before the template's first role goes on, on a new line, where `prompt` left off. A new role ends
        the begun answer. Messages of one role that meet are joined, as some chat templates demand.
        """
        try:
            text = self._jinja.get_template(f"{name}.jinja").render(values)
        except jinja2.TemplateError as error:
            raise InputError(f"Prompt template {name}.jinja: {error}") from error
        before, *parts = (part.strip() for part in defuse(text).split(self._mark))
        roles, bodies = parts[::2], parts[1::2]
        sections: list[list[Any]] = [list(message) for message in prompt.messages]
        if prompt.prefill:
            sections.append(["assistant" if roles else "prefill", prompt.prefill])
        unknown = set(roles[:-1] if roles[-1:] == ["prefill"] else roles) - {"system", "user", "assistant"}
        if unknown or (not sections and (before or roles[:1] in ([], ["prefill"]))):
            raise InputError(
                f'Prompt template {name}.jinja: each message must start with role("system"), role("user") '
                'or role("assistant"), and role("prefill") can only come last.'
            )
        if before:
            sections[-1][1] += f"\n{before}"
        for role, body in zip(roles, bodies, strict=True):
            if sections and sections[-1][0] == role:
                sections[-1][1] += f"\n\n{body}"
            else:
                sections.append([role, body])
        prefill = sections.pop()[1] if sections[-1][0] == "prefill" else ""
        return Prompt(tuple(Message(*section) for section in sections), prefill)

    def digest(self, folders: Iterable[str]) -> str:
        """A hash of the templates in `folders`, for a run's manifest."""
        assert self._jinja.loader
        names = [name for name in self._jinja.list_templates(["jinja"]) if name.split("/")[0] in folders]
        sources = [self._jinja.loader.get_source(self._jinja, name)[0] for name in names]
        return hashlib.sha256("\0".join(sources).encode()).hexdigest()[:16]
