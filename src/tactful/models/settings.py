"""Which model to use, and how to reach it."""

from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from tactful.documents import Section
from tactful.models import address

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ONLY_MODEL = "auto"
"""Stands for the one model that a server lists."""


class ModelSettings(Section):
    """One model: embedded, or on a server when `base_url` is given."""

    name: str = Field(DEFAULT_MODEL, min_length=1)
    """A Hub id or a folder; with `base_url`, the name under which it is served, or `auto`."""
    base_url: str | None = None
    """An OpenAI-compatible server."""
    api_key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """Server only: the name of the environment variable that holds its key."""
    timeout: float = Field(300, gt=0, le=86_400)
    """Server only: seconds for one request, including its time in the server's queue."""
    patience: float = Field(30, ge=0, le=86_400)
    """Server only: seconds for which a failing request is retried."""
    context_tokens: int | None = Field(None, ge=64)
    """Server only: the longest prompt plus answer, for a server that does not tell."""
    extra_body: dict[str, Any] = {}
    """Server only: fields added to every chat request. They are stored with a run, so put no key here."""
    device: str = "auto"
    """Embedded only: `cpu`, `cuda`, `cuda:1`, `mps`, or `auto`."""
    precision: Literal["auto", "float32", "float16", "bfloat16", "int8"] = "auto"
    """Embedded only: how the weights are held."""
    cache_mb: int = Field(3000, ge=1)
    """Embedded only: the bound on the key-value cache."""

    @model_validator(mode="before")
    @classmethod
    def _servers_default(cls, data: Any) -> Any:
        return {"name": ONLY_MODEL} | data if isinstance(data, dict) and data.get("base_url") else data

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, typed: str | None) -> str | None:
        return None if typed is None else address.base_url(typed)

    def __hash__(self) -> int:
        return hash((self.name, self.base_url))  # the default would fail on `extra_body`
