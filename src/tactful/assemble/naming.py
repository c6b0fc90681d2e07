"""What the names in the settings stand for, and how a run recognises them again."""

import hashlib
from pathlib import Path
from typing import Any

from tactful.config import Settings
from tactful.errors import InputError
from tactful.frameworks import Framework
from tactful.models import Model, ModelSettings
from tactful.models.card import has_card, read_card
from tactful.prompts import Prompts

PLANNERS = ("likelihood", "voting", "thanos", "none")


def planner_kind(settings: Settings, framework: Framework) -> tuple[str, str | None]:
    """One of `PLANNERS` or a trained model's kind, and the folder or Hub id that it comes from."""
    name, speaker = settings.planner, settings.model_for("supporter").name
    chosen = "planner" in settings.model_fields_set
    if not chosen and has_card(speaker) and (card := read_card(speaker)).kind == "supporter":
        if (learned := card.details["framework"]) != framework.name:
            raise InputError(f"{speaker} learned the {learned} framework. Give --framework {learned}.")
        return "supporter", None
    if name in PLANNERS:
        return name, None
    if name.startswith("thanos:"):
        return "thanos", name.removeprefix("thanos:")
    if not Path(name).is_dir():
        raise InputError(
            f"Unknown planner {name!r}. Give {', '.join(PLANNERS)}, or a trained planner's folder."
        )
    thanos = has_card(name) and read_card(name).kind == "thanos"
    return "thanos" if thanos else read_card(name, "planner").kind, name


def identity(
    settings: Settings, framework: Framework, prompts: Prompts, given: Model | None
) -> dict[str, Any]:
    """All that affects a self-chat's output, by the names that users know."""
    kind, source = planner_kind(settings, framework)
    written = framework.model_dump_json(exclude={"topics"}, exclude_defaults=True)
    apart = {"version", "concurrency", "completing"}
    return settings.model_dump(mode="json", exclude=apart, fallback=lambda function: function.__name__) | {
        "model": given.name if given else known_as(settings.model),
        "roles": {role: known_as(model) for role, model in settings.roles.items() if role != "judge"},
        "framework": f"{framework.name} {_digest(written)}",
        "prompts": prompts.digest(["speak", "plan", "thanos", "refine", "crisis"]),
        "planner": f"{kind} {_trained(source)}" if source else kind,
    }


def known_as(model: ModelSettings) -> str | dict[str, Any]:
    """A model's name, with any of its settings that change what it writes."""
    shaping = model.model_dump(include={"precision", "context_tokens", "extra_body"}, exclude_defaults=True)
    return {"name": model.name, **shaping} if shaping else model.name


def _trained(source: str) -> str:
    """A trained planner is known by its card, wherever its folder lies."""
    return _digest(read_card(source).model_dump_json()) if has_card(source) else source


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
