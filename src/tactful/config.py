"""Settings: defaults, overridden by a settings file, overridden by arguments."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from tactful.documents import Section, read_yaml, validated
from tactful.models import ModelSettings

Role = Literal["seeker", "supporter", "planner", "judge"]


class Voting(Section):
    """Self-consistency in the `voting` planner."""

    analyses: int = Field(3, ge=1, le=64)
    """n: analyses sampled for each question."""
    labels: int = Field(3, ge=1, le=64)
    """k: labels sampled for each analysis."""
    analysis_tokens: int = Field(80, ge=8, le=2048)


class Writing(Section):
    """How utterances are drawn."""

    temperature: float = Field(0.8, ge=0, le=2)
    min_p: float = Field(0.06, ge=0, le=1)
    max_tokens: int = Field(72, ge=16, le=2048)
    drafts: int = Field(4, ge=1, le=32)
    """The budget for one utterance: a draft that is malformed or repeats an earlier turn is redrawn."""
    history_tokens: int = Field(2048, ge=64)
    """The most transcript that a prompt holds. The oldest turns go first."""


class Settings(Section):
    """Everything that a settings file can say."""

    version: Literal[1] = 1
    model: ModelSettings = ModelSettings()
    roles: dict[Role, ModelSettings] = {}
    """A model of its own for a role. Nothing is inherited from `model`."""
    framework: str = "support"
    planner: str = "likelihood"
    seed: int = 0
    max_turns: int = Field(22, ge=2, le=1000)
    """The cap on utterances, counting both speakers."""
    concurrency: int = Field(8, ge=1, le=4096)
    thresholds: dict[str, float] = {}
    """By feature id, in place of the framework's."""
    voting: Voting = Voting()
    writing: Writing = Writing()
    prompts: Path | None = None
    """A folder of templates that replace the built-in ones of the same name."""

    @field_validator("model", mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("roles", mode="before")
    @classmethod
    def _names_alone(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {role: cls._name_alone(model) for role, model in value.items()}
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("version", 1) != 1:
            raise ValueError(f"version: {data['version']} is not 1; a newer tactful may read this file")
        return data

    def model_for(self, role: Role) -> ModelSettings:
        return self.roles.get(role, self.model)


def load_settings(
    config: str | Path | None = None, *, model: str | None = None, base_url: str | None = None, **given: Any
) -> Settings:
    """The settings in the file `config`, overridden by each argument that is not None."""
    data = _read(Path(config)).model_dump(exclude_unset=True) if config else {}
    data |= {key: value for key, value in given.items() if value is not None}
    for key, value in {"name": model, "base_url": base_url}.items():
        if value is not None:
            data.setdefault("model", {})[key] = value
    return validated(Settings, data, "Settings")


def _read(path: Path) -> Settings:
    """Paths in a settings file are relative to the file."""
    settings = validated(Settings, read_yaml(path), path)
    moved: dict[str, Any] = {}
    if settings.prompts:
        moved["prompts"] = path.parent / settings.prompts
    if (path.parent / settings.framework).is_file():
        moved["framework"] = str(path.parent / settings.framework)
    return settings.model_copy(update=moved)
