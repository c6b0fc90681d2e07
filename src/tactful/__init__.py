"""Dialogue agents that decide what to do before they speak.

The names in `__all__` are the public interface. They load on first use, so that importing the package
costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tactful.api import agenerate, generate
    from tactful.corpora import load
    from tactful.dialogue import Decision, Dialogue, Turn
    from tactful.errors import InputError, OutputError, ServiceError, TactfulError
    from tactful.supporter import Reply, ReplyStream, Supporter

_HOMES = {
    "generate": "api",
    "agenerate": "api",
    "load": "corpora",
    "Supporter": "supporter",
    "Reply": "supporter",
    "ReplyStream": "supporter",
    "Decision": "dialogue",
    "Dialogue": "dialogue",
    "Turn": "dialogue",
    "InputError": "errors",
    "OutputError": "errors",
    "ServiceError": "errors",
    "TactfulError": "errors",
}

__all__ = [
    "Decision",
    "Dialogue",
    "InputError",
    "OutputError",
    "Reply",
    "ReplyStream",
    "ServiceError",
    "Supporter",
    "TactfulError",
    "Turn",
    "agenerate",
    "generate",
    "load",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tactful' has no attribute {name!r}")
    return getattr(import_module(f"tactful.{_HOMES[name]}"), name)
