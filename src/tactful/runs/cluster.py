"""Joining or starting a Ray cluster, and deciding where a job's workers go."""

import logging
import math
import os
import socket
from collections.abc import Callable
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from tactful.errors import ServiceError
from tactful.extras import needs

with needs("ray", "--engine ray"):
    import ray

ITEMS_PER_CORE = 64
"""About as many dialogues as one process keeps busy on a fast server."""


def connect() -> Callable[[], None]:
    """Use this process's cluster, or the one at `RAY_ADDRESS`, or a new local one. Gives the way to leave."""
    if ray.is_initialized():
        return lambda: None
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if (address := os.environ.get("RAY_ADDRESS") or "local") != "local":
        try:
            if (parts := urlsplit(f"//{address.split('://')[-1]}")).port:
                # Ray itself would keep trying a dead address for many minutes.
                socket.create_connection((parts.hostname, parts.port), timeout=5).close()
            ray.init(address, **quiet)
        except (OSError, ValueError) as error:
            raise ServiceError(
                f"Cannot join the Ray cluster at RAY_ADDRESS={address}. Start it, or unset RAY_ADDRESS.", True
            ) from error
        return ray.shutdown
    # Ray runs any code sent to its ports, so a private cluster keeps to loopback, as it does on macOS.
    private = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        patch.dict(os.environ, private),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and statistics off, this process would query cloud metadata addresses.
        patch("ray._private.node.Node.start_api_server"),
    ):
        try:
            ray.init("local", include_dashboard=False, object_store_memory=200_000_000, **quiet)
        except Exception as error:  # Ray raises the bare class
            raise ServiceError(
                f"Ray did not start: {error} Try again, or use --engine local.", True
            ) from error
    return ray.shutdown


def placement(
    nodes: list[dict[str, float]], servers: int, concurrency: int, workers: int | None
) -> tuple[int, dict[str, float]]:
    """How many workers to start on nodes with these resources, and what each reserves.

    `servers` is 0 for an embedded model. That gets one worker a GPU, or else a node, since one batch of
    dialogues is faster than two halves.
    """
    cores = [node["CPU"] for node in nodes if node.get("CPU")] or [1]
    if servers:
        wanted = workers or min(math.ceil(concurrency / ITEMS_PER_CORE), int(sum(cores)))
        return math.ceil(wanted / servers) * servers, {"num_cpus": 0}
    if gpus := int(sum(node.get("GPU", 0) for node in nodes)):
        workers = workers or gpus
        return workers, {"num_cpus": 0, "num_gpus": _share(1, math.ceil(workers / gpus))}
    workers = workers or len(cores)
    return workers, {"num_cpus": _share(min(cores), math.ceil(workers / len(cores)))}


def _share(amount: float, parts: int) -> float:
    """Ray reserves whole units, or a fraction of one."""
    return amount // parts or math.floor(100 / math.ceil(parts / amount)) / 100
