"""Language models behind one protocol. Nothing here knows about dialogues."""

from tactful.models.base import Capabilities, Completion, Message, Model, Prompt, Sampling, Usage, defuse
from tactful.models.opening import from_langchain, open_model
from tactful.models.settings import DEFAULT_MODEL, ModelSettings

__all__ = [
    "DEFAULT_MODEL",
    "Capabilities",
    "Completion",
    "Message",
    "Model",
    "ModelSettings",
    "Prompt",
    "Sampling",
    "Usage",
    "defuse",
    "from_langchain",
    "open_model",
]
