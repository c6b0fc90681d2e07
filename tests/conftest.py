import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tactful import cli

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"
os.environ["LANGSMITH_TRACING"] = "false"
os.environ["NUMBA_DISABLE_JIT"] = "1"  # importing BERTopic would compile UMAP, which is not used


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if not os.environ.get("TACTFUL_TEST_DATA"):
        pytest.skip("set TACTFUL_TEST_DATA to the folder of real corpora")
    return Path(os.environ["TACTFUL_TEST_DATA"])


@pytest.fixture(scope="session")
def tiny_name():
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def tactful(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run
