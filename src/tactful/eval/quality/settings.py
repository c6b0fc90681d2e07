"""The `refining` section of a settings file."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_serializer, field_validator

from tactful.documents import Section
from tactful.models import ModelSettings

DEFAULT_SCORER = ModelSettings(name="HuggingFaceTB/SmolLM2-135M-Instruct", cache_mb=500)
"""FED only reads probabilities, for which a small model does well at a tenth of the cost."""

Strategy = Literal["revise", "append", "resample"]
Arithmetic = Literal["follow_up", "original"]


class Refining(Section):
    """How a turn is scored and rewritten."""

    metrics: list[Any] | None = None
    """`fed`, `ixquisite`, one of their measures, `MODULE:NAME` or `FILE.py:NAME`; from Python also a `Metric`
    or a function. The default is `fed` for replies, and both suites for `complete`."""
    reference: Path | None = None
    """Statistics from `tactful train reference`, in place of the built-in ones."""
    strategy: Strategy = "revise"
    """`revise` shows the best version with the advice, `append` the advice alone, `resample` neither."""
    worst: int = Field(3, ge=1, le=24)
    """n: how many weaknesses one round names."""
    tolerance: float = Field(0.1, ge=0)
    """A gap smaller than this many standard deviations is no weakness."""
    patience: int = Field(2, ge=1)
    """Stop after this many rounds in a row without a gain."""
    fed: Arithmetic = "follow_up"
    """`original` is the FED paper's arithmetic, which was made for DialoGPT."""

    @field_validator("metrics", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = [name.strip() for name in value.split(",") if name.strip()]
        if isinstance(value, list):
            for each in value:
                if not (isinstance(each, str) or callable(each) or hasattr(each, "advice")):
                    raise ValueError(f"{each!r} is not a metric's name, a Metric or a function")
            return [each for each in value if not (isinstance(each, str) and each.casefold() == "none")]
        return value

    @field_serializer("metrics", when_used="json")
    def _names(self, metrics: list[Any] | None) -> list[str] | None:
        return metrics and [each if isinstance(each, str) else name_of(each) for each in metrics]


def name_of(metric: Any) -> str:
    return getattr(metric, "name", None) or getattr(metric, "__name__", type(metric).__name__)
