"""Settings become a live model."""

import asyncio

from tactful.extras import needs
from tactful.models.base import Model
from tactful.models.settings import ModelSettings


async def open_model(settings: ModelSettings) -> Model:
    """Load or connect to the model, without blocking the event loop."""
    return await asyncio.to_thread(_embedded, settings)


def _embedded(settings: ModelSettings) -> Model:
    with needs("local", "Running a model without --base-url"):
        from tactful.models.embedded import EmbeddedModel
    return EmbeddedModel.load(settings)
