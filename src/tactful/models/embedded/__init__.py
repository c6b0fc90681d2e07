"""A model in this process, on transformers, with a prefix cache and continuous batching."""

from tactful.models.embedded.model import EmbeddedModel

__all__ = ["EmbeddedModel"]
