"""Which model to use, and how to reach it."""

from typing import Literal

from pydantic import Field

from tactful.documents import Section

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


class ModelSettings(Section):
    """One model: embedded, or on a server when `base_url` is given."""

    name: str = Field(DEFAULT_MODEL, min_length=1)
    """A Hub id or a folder; with `base_url`, the name under which it is served."""
    base_url: str | None = None
    """An OpenAI-compatible server."""
    device: str = "auto"
    """Embedded only: `cpu`, `cuda`, `cuda:1`, `mps`, or `auto`."""
    precision: Literal["auto", "float32", "float16", "bfloat16"] = "auto"
    """Embedded only: how the weights are held."""
    cache_mb: int = Field(3000, ge=1)
    """Embedded only: the bound on the key-value cache."""
