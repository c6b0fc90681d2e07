"""Hyperparameters for LoRA fine-tuning."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from tactful.config import Settings
from tactful.documents import Section, validated
from tactful.errors import InputError


class Recipe(Section):
    model: str
    """The base model."""
    rank: int = Field(ge=1, le=4096)
    alpha: int = Field(ge=1)
    epochs: int = Field(ge=1, le=1000)
    learning_rate: float = Field(gt=0, le=1)
    batch_size: int = Field(ge=1)
    """On each device."""
    max_tokens: int = Field(ge=64)
    """The longest prompt plus answer."""
    epoch_decay: float | None = None
    """Multiplies the learning rate after each epoch. Without it: a short warm-up, then a linear decay."""

    @field_validator("model")
    @classmethod
    def _from_anywhere(cls, name: str) -> str:
        """The adapter finds its base by this name, whatever the working directory is by then."""
        return str(Path(name).resolve()) if Path(name).is_dir() else name


PRESETS = {
    "laptop": Recipe(
        model="HuggingFaceTB/SmolLM2-360M-Instruct",
        rank=16,
        alpha=32,
        epochs=1,
        learning_rate=5e-4,
        batch_size=4,
        max_tokens=512,
    ),
    # The paper states neither the decay nor the length: they are the defaults of its llama-cookbook code.
    "paper": Recipe(
        model="meta-llama/Llama-3.2-1B-Instruct",
        rank=256,
        alpha=256,
        epochs=3,
        learning_rate=1e-5,
        batch_size=8,
        max_tokens=4096,
        epoch_decay=0.85,
    ),
}


def recipe_for(preset: str, settings: Settings, **given: Any) -> Recipe:
    """A preset, overridden by the model that `settings` name and by each argument that is not None."""
    if preset.lower() not in PRESETS:
        raise InputError(f"--preset: {preset!r} is not one of {', '.join(PRESETS)}.")
    if settings.model.base_url:
        raise InputError("A served model cannot be fine-tuned. Take base_url out of the settings file.")
    recipe = PRESETS[preset.lower()]
    chosen = {key: value for key, value in given.items() if value is not None}
    if "name" in settings.model.model_fields_set:
        chosen["model"] = settings.model.name
    if "rank" in chosen:  # so that the adapter's scale stays the preset's
        chosen["alpha"] = chosen["rank"] * recipe.alpha // recipe.rank
    return validated(Recipe, recipe.model_dump() | chosen, "Training options")
