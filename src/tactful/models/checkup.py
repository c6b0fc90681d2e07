"""Whether a model works, and by which methods. `tactful doctor` prints this."""

from dataclasses import asdict
from time import monotonic
from typing import TYPE_CHECKING, Any

from tactful.errors import TactfulError
from tactful.extras import needs
from tactful.models.base import Message, Prompt, Sampling
from tactful.models.opening import open_model
from tactful.models.settings import ModelSettings

if TYPE_CHECKING:
    from tactful.models.server import ServerModel

_GREETING = Prompt((Message("user", "Say hello."),))


async def check_up(settings: ModelSettings) -> dict[str, Any]:
    """`error` is None when nothing is wrong. The default model is not loaded, since that may download it."""
    report: dict[str, Any] = {"name": settings.name, "base_url": settings.base_url, "error": None}
    try:
        if not settings.base_url and "name" not in settings.model_fields_set:
            return report | _default_model(settings)
        model = await open_model(settings)
        report |= {"name": model.name, "capabilities": asdict(model.capabilities)} | _particulars(model)
        began = monotonic()
        (greeting,) = await model.complete(_GREETING, Sampling(8))
        report["reply_seconds"] = round(monotonic() - began, 2)
        if not greeting.text.strip():
            report["error"] = f"{model.name} answered a greeting with no text. Use a chat model."
    except TactfulError as error:
        report["error"] = str(error)
    return report


def _default_model(settings: ModelSettings) -> dict[str, Any]:
    with needs("local", "Running a model without --base-url"):
        from huggingface_hub import try_to_load_from_cache

        from tactful.models.embedded import weights
    device = weights.pick_device(settings.device)
    return {
        "back_end": "embedded",
        "device": str(device),
        "precision": weights.pick_precision(settings.precision, device),
        "downloaded": isinstance(try_to_load_from_cache(settings.name, "model.safetensors"), str),
    }


def _particulars(model: Any) -> dict[str, Any]:
    if hasattr(model, "dialect"):
        return _server(model)
    return {"back_end": "embedded", "device": model.device, "precision": model.precision}


def _server(model: "ServerModel") -> dict[str, Any]:
    dialect, connection = model.dialect, model.connection
    return {
        "back_end": dialect.server,
        "key_variable": connection.key_variable if connection.has_key else None,
        "methods": {
            "prefill": dialect.prefill,
            "patterns": dialect.constraint if model.capabilities.patterns else None,
            "choices": dialect.constraint,
            "probabilities": f"the top {dialect.top_logprobs} tokens" if dialect.top_logprobs else None,
            "scoring": "prompt_logprobs" if dialect.scoring else None,
        },
        "samples_in_one_request": dialect.native_n,
        "always_reasons": dialect.thinks,
        "refused_parameters": sorted(dialect.refused),
    }
