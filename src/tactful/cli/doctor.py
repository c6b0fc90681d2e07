import json
import platform
import re
from collections.abc import Iterator
from typing import Any, get_args

import typer

from tactful.cli import options

_WITHOUT = {
    "prefill": "utterances are steered by instructions",
    "patterns": "an utterance of the wrong form is redrawn",
    "choices": "answers are read from free text",
    "probabilities": "choices are made by sampled votes",
    "scoring": "it cannot be the scorer of FED or --refine",
}


def command(
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Check the install, the settings and each model, and show what each model can do."""
    from importlib.metadata import version

    from tactful.assemble import Assembly
    from tactful.config import Role, load_settings
    from tactful.models import ModelSettings
    from tactful.models.checkup import check_up
    from tactful.sync import wait

    settings = load_settings(config, model=model, base_url=base_url)
    Assembly(settings)  # checks the framework, prompts and planner
    roles: dict[ModelSettings, list[str]] = {}
    for role in get_args(Role):
        if role != "scorer" or role in settings.roles:  # few commands need it, and its default is a download
            roles.setdefault(settings.model_for(role), []).append(role)
    models = [{"roles": names} | wait(check_up(each)) for each, names in roles.items()]
    report = {
        "ok": not any(each["error"] for each in models),
        "version": version("tactful"),
        "python": platform.python_version(),
        "extras": _extras(),
        "models": models,
    }
    typer.echo(json.dumps(report) if as_json else "\n".join(_lines(report)))
    for each in models:
        if each["error"]:
            typer.echo(f"Error: {each['error']}", err=True)
    if not report["ok"]:
        raise typer.Exit(1)


def _extras() -> dict[str, bool]:
    """Whether each extra's packages are installed, read from metadata so that none is imported."""
    from importlib.metadata import distributions, requires

    complete: dict[str, bool] = {}
    for line in requires("tactful") or ():
        if (extra := line.partition("extra == ")[2].strip("'\"")) not in ("", "dev"):
            present = any(distributions(name=re.split(r"[^\w.-]", line)[0]))
            complete[extra] = complete.get(extra, True) and present
    return complete


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"tactful {report['version']} on Python {report['python']}"
    for title, wanted in (("installed", True), ("missing", False)):
        yield f"Extras {title}: {', '.join(k for k, v in report['extras'].items() if v == wanted) or 'none'}"
    for model in report["models"]:
        named = [model["name"]] if "back_end" in model or not model["base_url"] else []
        yield f"\n{' at '.join(filter(None, [*named, model['base_url']]))} ({', '.join(model['roles'])})"
        yield from (f"  {name:<15}{value}" for name, value in _facts(model))


def _facts(model: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if "device" in model:
        yield "back end", f"embedded, {model['precision']} on {model['device']}"
    elif "back_end" in model:
        yield "back end", model["back_end"]
        yield "key", f"from {model['key_variable']}" if model["key_variable"] else "none sent"
    if "downloaded" in model:
        yield "weights", "downloaded" if model["downloaded"] else "downloaded on first use"
        yield "not tried", "name it with --model to load it and ask for a reply"
    if able := model.get("capabilities"):
        context = able["context_tokens"]
        yield "context", f"{context:,} tokens" if context else "unknown; set context_tokens if it is short"
        for name, fallback in _WITHOUT.items():
            method = model.get("methods", {}).get(name)
            yield name, ("yes" + (f", by {method}" if method else "")) if able[name] else f"no: {fallback}"
    if "methods" in model:
        yield "samples", "several in one request" if model["samples_in_one_request"] else "one a request"
    if model.get("always_reasons"):
        yield "reasoning", "cannot be switched off: replies are slow, and thoughts are removed"
    if model.get("refused_parameters"):
        yield "left out", ", ".join(model["refused_parameters"])
    if "reply_seconds" in model:
        yield "short reply", f"{model['reply_seconds']} s"
    if model["error"]:
        yield "status", "failed"
