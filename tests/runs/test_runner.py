import asyncio
import json
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.config import Settings, Writing
from tactful.errors import InputError, OutputError, ServiceError
from tactful.runs import run
from tactful.sync import wait
from tests.runs.squares import Squares, assert_each_once, lines


def raising(error, when):
    async def before(item):
        if when(item):
            raise error

    return before


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


async def test_a_run_stores_each_item_and_describes_itself(tmp_path, capsys):
    outcome = await run(Squares(count=20), tmp_path)
    assert_each_once(tmp_path, 20)
    assert outcome.complete and outcome.usage.requests == 20  # a model in two roles counts once
    assert manifest(tmp_path).items() >= {"format_version": 1, "kind": "square", "count": 20}.items()
    assert manifest(tmp_path)["models"]["seeker"]["capabilities"]["prefill"] is True
    assert not (tmp_path / "failures.jsonl").exists()
    out, err = capsys.readouterr()
    assert out == "" and "20/20 squares, " in err and "/s, 0:00:00 left" in err


async def test_a_larger_count_extends_and_a_smaller_one_opens_no_model(tmp_path):
    await run(Squares(count=3), tmp_path)
    outcome = await run(Squares(count=5, settings=Settings(concurrency=2)), tmp_path)
    assert (outcome.done, outcome.new, outcome.usage.requests) == (5, 2, 2)
    assert (await run(Squares(count=2, broken=AssertionError()), tmp_path)).complete
    assert_each_once(tmp_path, 5)
    assert (manifest(tmp_path)["count"], manifest(tmp_path)["usage"]["requests"]) == (5, 5)


async def test_changed_settings_are_refused_by_name_and_nothing_is_touched(tmp_path):
    await run(Squares(count=2), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    changed = Settings(seed=1, writing=Writing(drafts=9))
    with pytest.raises(InputError, match=r"seed was 0, is now 1; writing\.drafts was \d+, is now 9"):
        await run(Squares(count=4, settings=changed), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


async def test_a_failed_start_leaves_no_folder(tmp_path):
    with pytest.raises(InputError, match="no such model"):
        await run(Squares(count=2, broken=InputError("no such model")), tmp_path / "runs" / "a")
    assert list(tmp_path.iterdir()) == []


async def test_a_folder_with_no_result_accepts_corrected_settings(tmp_path):
    with pytest.raises(ServiceError):
        await run(Squares(count=2, before=raising(ServiceError("Wrong key.", True), bool)), tmp_path)
    assert (await run(Squares(count=2, settings=Settings(seed=1)), tmp_path)).complete


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("squares.jsonl", '{"id": "mine"}', "no manifest.json"),
        ("manifest.json", '{"name": "an app"}', "not a tactful manifest"),
        ("manifest.json", '{"format_version": 1, "kind": "other"}', "written by `other`"),
        ("manifest.json", '{"format_version": 2}', "Upgrade"),
    ],
)
async def test_other_files_are_never_overwritten(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        await run(Squares(count=1), tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        await run(Squares(count=1), tmp_path / name)
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize("error", [OutputError("bad"), ServiceError("bad"), KeyError("bad")])
async def test_a_failure_is_recorded_and_tried_again_by_the_next_run(tmp_path, error, capsys):
    job = Squares(count=6, before=raising(error, lambda item: item.number == 2 and item.attempt < 2))
    for attempts in (1, 2):
        outcome = await run(job, tmp_path)
        assert (outcome.done, outcome.failed, outcome.complete) == (5, 1, False)
        assert "left, 1 failed" in capsys.readouterr().err
        [failure] = lines(tmp_path, "failures.jsonl")
        assert (failure["id"], failure["attempts"]) == ("n0002", attempts) and "bad" in failure["error"]
    assert (await run(job, tmp_path)).complete
    assert_each_once(tmp_path, 6)
    assert not (tmp_path / "failures.jsonl").exists()


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (ServiceError("No quota.", fatal=True), ServiceError),
        (InputError("No quota."), InputError),
        (ExceptionGroup("", [OutputError("x"), ServiceError("No quota.", fatal=True)]), ServiceError),
    ],
)
async def test_a_fatal_error_stops_the_run_and_keeps_the_finished_work(tmp_path, error, kind):
    with pytest.raises(kind, match="No quota"):
        await run(Squares(count=100, before=raising(error, lambda item: item.number >= 8)), tmp_path)
    assert_each_once(tmp_path, 8)


async def test_nothing_but_failures_stops_a_run_but_known_ones_do_not_bar_the_rest(tmp_path):
    job = Squares(count=40, before=raising(OutputError("bad"), lambda item: item.number < 30))
    with pytest.raises(ServiceError, match="failures in a row"):
        await run(job, tmp_path)
    assert (await run(job, tmp_path)).done == 10


@given(st.data())
def test_a_file_cut_at_any_byte_resumes(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("cut")
    wait(run(Squares(count=3), folder))
    whole = (folder / "squares.jsonl").read_bytes()
    cut = data.draw(st.integers(0, len(whole)) | st.just(whole.index(b"\n")))
    (folder / "squares.jsonl").write_bytes(whole[:cut] + data.draw(st.sampled_from([b"", b"\n", b"\0\0"])))
    assert wait(run(Squares(count=4), folder)).complete
    assert_each_once(folder, 4)


@pytest.mark.parametrize(
    ("extra", "message"), [(b"oops\n", "line 1: not a whole"), (None, "line 2: n0000 again")]
)
async def test_damage_before_the_last_line_is_named_not_removed(tmp_path, extra, message):
    await run(Squares(count=1), tmp_path)
    path = tmp_path / "squares.jsonl"
    path.write_bytes(damaged := (extra or path.read_bytes()) + path.read_bytes())
    with pytest.raises(InputError, match=message):
        await run(Squares(count=2), tmp_path)
    assert path.read_bytes() == damaged


async def test_a_full_disk_stops_the_run_and_it_resumes(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5001, limits[1]))
    try:
        with pytest.raises(ServiceError, match=r"Cannot write to .* of 200 squares are saved"):
            await run(Squares(count=200), tmp_path, progress=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (tmp_path / "squares.jsonl").stat().st_size == 5001
    assert (await run(Squares(count=200), tmp_path)).complete
    assert_each_once(tmp_path, 200)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
async def test_a_second_process_is_refused_and_a_stopped_one_resumes(tmp_path, stop):
    results = tmp_path / "squares.jsonl"
    process = subprocess.Popen(
        [sys.executable, "-m", "tests.runs.squares", tmp_path],
        cwd=Path(__file__).parents[2],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell job ignores it
    )
    try:
        while not (results.exists() and results.read_bytes().count(b"\n") == 5):
            assert process.poll() is None
            time.sleep(0.05)
        with pytest.raises(InputError, match="Another run is writing"):
            await run(Squares(count=40), tmp_path)
    finally:
        process.send_signal(stop)
        said = process.communicate()[1]
    assert (b"5 of 40 squares are saved" in said) == (stop == signal.SIGINT)
    assert (await run(Squares(count=40), tmp_path)).new == 35
    assert_each_once(tmp_path, 40)


async def test_concurrency_is_reached_and_never_passed(tmp_path):
    active, seen = set(), []

    async def before(item):
        active.add(item)
        seen.append(len(active))
        await asyncio.sleep(0.001 * (item.number % 3))
        active.remove(item)

    await run(Squares(count=30, before=before, settings=Settings(concurrency=5)), tmp_path)
    assert max(seen) == 5


async def test_memory_does_not_grow_with_the_count(tmp_path):
    async def peak(count):
        tracemalloc.start()
        await run(Squares(count=count, cost=lambda item: 0), tmp_path / str(count), progress=False)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert await peak(300) + 100_000 > await peak(3000)


@given(costs=st.lists(st.integers(1, 30), min_size=1, max_size=12), cap=st.integers(30, 200))
def test_max_requests_is_never_passed_and_always_makes_headway(tmp_path_factory, costs, cap):
    folder = tmp_path_factory.mktemp("cap")
    job = Squares(count=len(costs), cost=lambda item: costs[item.number])
    while True:
        outcome = wait(run(job, folder, max_requests=cap))
        assert outcome.usage.requests <= cap and outcome.new and not outcome.failed
        if outcome.complete:
            break
        assert "--max-requests" in outcome.summary()
    assert_each_once(folder, len(costs))


async def test_a_cap_below_one_item_says_so(tmp_path):
    outcome = await run(Squares(count=3, cost=lambda item: 10), tmp_path, max_requests=4)
    assert (outcome.done, outcome.failed, outcome.usage.requests) == (0, 0, 4)
    assert "Raise it" in outcome.summary()


async def test_a_server_that_now_has_another_model_is_refused(tmp_path):
    await run(Squares(count=1), tmp_path)
    with pytest.raises(InputError, match=r'settings: model was "scripted", is now "other"\.'):
        await run(Squares(count=2, served="other"), tmp_path)
