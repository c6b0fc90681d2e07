import asyncio
import os
import signal
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
import pytest

from tactful import agenerate
from tactful.benchmarks.speed import standin
from tactful.config import load_settings
from tactful.errors import InputError, ServiceError
from tactful.runs import run
from tests.runs.squares import Squares, assert_each_once, lines

pytest.importorskip("ray")
from tactful.runs import cluster
from tactful.runs.ray_engine import RayEngine

URLS = ["http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"]  # only labels: the job opens no connection
JOB = Squares(count=12, settings=load_settings(model="m", base_url=URLS[0], concurrency=4))

# Loaded by every Python process of the cluster. It stops a connection before anything is sent.
WATCH = """
import os, sys
def watch(event, args):
    if event == "socket.getaddrinfo" or event == "socket.connect" and isinstance(args[1], tuple):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        if host not in ("127.0.0.1", "::1", "localhost", "", None, os.uname().nodename):
            print(host, sys.orig_argv[:3], file=open(os.path.dirname(__file__) + "/outside", "a"))
            raise ConnectionError(host)
sys.addaudithook(watch)
"""


@pytest.fixture(scope="module", autouse=True)
def watched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watch")
    (folder / "sitecustomize.py").write_text(WATCH)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(Path(__file__).parents[2])]))
        patch.delenv("RAY_ADDRESS", raising=False)
        leave = cluster.connect()
        yield folder
        leave()


async def test_servers_share_the_work_and_either_engine_resumes_the_other(tmp_path):
    await run(replace(JOB, count=2), tmp_path)
    outcome = await run(JOB, tmp_path, engine=RayEngine(JOB, URLS), max_requests=100)
    assert (outcome.new, outcome.usage.requests) == (10, 10)
    assert {line["url"] for line in lines(tmp_path)[2:]} == set(URLS)
    await run(replace(JOB, count=14), tmp_path)
    assert_each_once(tmp_path, 14)


async def test_real_dialogues_match_the_local_engine():
    with standin.serving(latency=0) as url:
        options = {"count": 3, "base_url": url, "max_turns": 2}
        assert await agenerate(engine="ray", **options) == await agenerate(**options)


async def test_a_killed_worker_loses_nothing(tmp_path, caplog):
    async def before(item):
        if item.number == 5 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        await asyncio.sleep(0.02)

    job = replace(JOB, before=before)
    assert (await run(job, tmp_path, engine=RayEngine(job))).complete
    assert_each_once(tmp_path, 12)
    assert caplog.text.count("A Ray worker died") == 1


async def test_an_item_that_kills_every_worker_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("tactful.runs.ray_engine.DEATHS", 2)
    job = Squares(
        count=2,
        settings=JOB.settings.model_copy(update={"concurrency": 1}),
        before=lambda item: asyncio.sleep(0) if item.number == 0 else os._exit(1),
    )
    outcome = await run(job, tmp_path, engine=RayEngine(job))
    assert (outcome.done, outcome.failed) == (1, 1)
    assert "died 2 times" in lines(tmp_path, "failures.jsonl")[0]["error"]


async def test_a_fatal_error_on_a_worker_is_one_line(tmp_path):
    async def before(item):
        raise ServiceError("No quota.", fatal=True)

    job = replace(JOB, before=before)
    with pytest.raises(ServiceError, match=r"^No quota\. 0 of 12 squares[^\n]*$"):
        await run(job, tmp_path, engine=RayEngine(job))


async def test_a_worker_with_other_files_is_refused(tmp_path):
    @dataclass(frozen=True, kw_only=True)
    class Drifting(Squares):
        def identity(self):
            return {"prompts": os.getpid()}

    job = Drifting(count=1, settings=JOB.settings)
    with pytest.raises(InputError, match="On a Ray worker, prompts was"):
        await run(job, tmp_path / "run", engine=RayEngine(job))
    assert not (tmp_path / "run").exists()


def test_the_local_cluster_keeps_to_this_machine(watched):
    ours = {child.pid for child in psutil.Process().children(recursive=True)}
    listening = {
        connection.laddr.ip
        for child in psutil.process_iter(["name"])  # it passes over workers that end meanwhile
        if child.pid in ours and child.info["name"] in ("raylet", "gcs_server")
        for connection in child.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert not (watched / "outside").exists(), (watched / "outside").read_text()
