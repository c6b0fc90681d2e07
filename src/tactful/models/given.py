"""The `model` argument of the Python interface."""

import os
from typing import cast

from tactful.errors import InputError
from tactful.models.base import Model
from tactful.models.opening import from_langchain


def name_or_model(model: object, base_url: str | None) -> tuple[str | None, Model | None]:
    """A name or folder for the settings, or else a live model."""
    if isinstance(model, str | os.PathLike | None):
        return None if model is None else os.fspath(model), None
    if base_url:
        raise InputError("base_url goes with a model's name. A model object already knows its server.")
    return None, cast(Model, model) if hasattr(model, "weigh") else from_langchain(model)
