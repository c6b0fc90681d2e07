"""Models on OpenAI-compatible servers: vLLM, llama-server, Ollama, OpenAI, OpenRouter."""

from tactful.models.server.model import ServerModel

__all__ = ["ServerModel"]
