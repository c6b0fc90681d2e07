import socket

import pytest

from tactful.errors import ServiceError

pytest.importorskip("ray")
from tactful.runs import cluster


def test_a_dead_address_is_one_line(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", f"127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(ServiceError, match="Cannot join the Ray cluster at RAY_ADDRESS"):
            cluster.connect()


@pytest.mark.parametrize(
    ("nodes", "servers", "concurrency", "workers", "expected"),
    [
        ([{"CPU": 8}], 1, 8, None, (1, {"num_cpus": 0})),
        ([{"CPU": 8}], 3, 256, None, (6, {"num_cpus": 0})),
        ([{"CPU": 8, "GPU": 4}], 0, 8, None, (4, {"num_cpus": 0, "num_gpus": 1})),
        ([{"CPU": 8, "GPU": 1}], 0, 8, 3, (3, {"num_cpus": 0, "num_gpus": 0.33})),
        ([{"CPU": 8}, {"CPU": 16}, {}], 0, 8, None, (2, {"num_cpus": 8})),
        ([{"CPU": 2}], 0, 8, 3, (3, {"num_cpus": 0.5})),
    ],
)
def test_every_worker_fits_the_cluster(nodes, servers, concurrency, workers, expected):
    assert cluster.placement(nodes, servers, concurrency, workers) == expected
