"""The supporter behind OpenAI's chat API."""

from tactful.extras import needs

with needs("serve", "tactful serve"):
    from tactful.server.app import create_app
    from tactful.server.listening import KEY_VARIABLE, listen, serve

__all__ = ["KEY_VARIABLE", "create_app", "listen", "serve"]
