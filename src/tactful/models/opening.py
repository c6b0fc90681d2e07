"""Settings become a live model."""

import asyncio
from importlib import import_module
from typing import Any

from tactful.extras import needs
from tactful.models import compute
from tactful.models.base import Model
from tactful.models.settings import ModelSettings


async def open_model(settings: ModelSettings) -> Model:
    """Load or connect to the model, without blocking the event loop."""
    if settings.base_url:
        server = await asyncio.to_thread(import_module, "tactful.models.server")  # the import takes seconds
        return await server.ServerModel.connect(settings)
    return await asyncio.to_thread(compute.once, _embedded, settings)


def from_langchain(chat_model: Any) -> Model:
    """Any LangChain chat model. It has none of the optional capabilities."""
    from tactful.models.langchain import LangChainModel

    return LangChainModel(chat_model)


def _embedded(settings: ModelSettings) -> Model:
    with needs("local", "Running a model without --base-url"):
        from tactful.models.embedded import EmbeddedModel
    return EmbeddedModel.load(settings)
