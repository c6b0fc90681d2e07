"""Settings: defaults, overridden by a settings file, overridden by arguments."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from tactful.agents.completer import Completing
from tactful.agents.writer import Writing
from tactful.documents import Section, read_yaml, validated
from tactful.eval.quality.settings import DEFAULT_SCORER, Refining
from tactful.frameworks.schema import Texts
from tactful.models import ModelSettings
from tactful.models.card import has_card
from tactful.policies.settings import Likelihood, Voting

Role = Literal["seeker", "supporter", "planner", "judge", "scorer"]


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
    refine: int = Field(0, ge=0, le=16)
    """Rounds of metric-fed refinement for each reply."""
    crisis_screen: bool | None = None
    """By default on for people, and off in self-chat."""
    crisis_resources: Texts = []
    """Named in a hand-off, in place of the framework's."""
    likelihood: Likelihood = Likelihood()
    voting: Voting = Voting()
    writing: Writing = Writing()
    refining: Refining = Refining()
    completing: Completing = Completing()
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
        return self.roles.get(role, DEFAULT_SCORER if role == "scorer" else self.model)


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
    if settings.writing.fidelity:
        fidelity = path.parent / settings.writing.fidelity
        moved["writing"] = settings.writing.model_copy(update={"fidelity": fidelity})
    if settings.refining.reference:
        reference = path.parent / settings.refining.reference
        moved["refining"] = settings.refining.model_copy(update={"reference": reference})
    if has_card(path.parent / settings.planner):
        moved["planner"] = str(path.parent / settings.planner)
    return settings.model_copy(update=moved)
