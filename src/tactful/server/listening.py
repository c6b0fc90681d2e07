"""Where the server may listen."""

import ipaddress
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from tactful.errors import InputError, ServiceError

KEY_VARIABLE = "TACTFUL_SERVE_KEY"


def listen(host: str, port: int, has_key: bool) -> socket.socket:
    """A listening socket. The address that is checked is the one that is bound, whatever its name."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise InputError(f"--host {host!r} is not an address of this machine.") from error
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    if not has_key and not ipaddress.ip_address(address[0]).is_loopback:
        raise InputError(f"Other machines can reach {host}. Set {KEY_VARIABLE} to a key for clients to send.")
    try:
        return socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        raise ServiceError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
        ) from error


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Answer until interrupted."""
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=10)
    with suppress(KeyboardInterrupt):  # the usual way to stop a server, not a failure
        uvicorn.Server(config).run([listener])
