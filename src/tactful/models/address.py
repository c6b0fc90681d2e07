"""A server's address, and which key may be sent there."""

import os
from urllib.parse import urlsplit

from tactful.errors import InputError

OWN_KEY = "TACTFUL_API_KEY"
OPENAI = ("OpenAI", "OPENAI_API_KEY")
_HOSTED = {"api.openai.com": OPENAI, "openrouter.ai": ("OpenRouter", "OPENROUTER_API_KEY")}


def base_url(typed: str) -> str:
    """The root of the API. No message repeats `typed`, since it may hold a password."""
    if any(mark in typed for mark in "@?#"):
        raise ValueError(f"must hold no user name, password or query; put a key in {OWN_KEY}")
    try:
        url = urlsplit(typed.strip())
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid or not typed.strip().isprintable() or " " in typed.strip():
        raise ValueError("must be an http:// or https:// address, such as http://localhost:8000/v1")
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return f"{url.scheme}://{url.netloc}{path or '/v1'}"


def provider(url: str) -> tuple[str, str] | None:
    """The name of the hosted provider at `url` and the variable of its key."""
    parts = urlsplit(url)
    for domain, found in _HOSTED.items():
        if parts.scheme == "https" and f".{parts.hostname}".endswith(f".{domain}"):
            return found
    return None


def key_for(url: str, chosen: str | None) -> tuple[str, str]:
    """The variable that holds the key for `url`, and the key or "". A provider's key goes only to it."""
    hosted = provider(url)
    variable = chosen or (hosted[1] if hosted else OWN_KEY)
    key = os.environ.get(variable, "").strip()
    if not key and (chosen or hosted):
        raise InputError(f"{url} needs a key, but {variable} is not set. Export it and run again.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that no key has. Copy the key again.")
    return variable, key
