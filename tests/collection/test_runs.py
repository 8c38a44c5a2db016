"""Clusters, interruptions and second runs."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import cv2
import psutil
import pytest
import tool
from distributed import Client, LocalCluster

from gpufeat.collection import CollectionError, collect
from gpufeat.collection.cluster import worker_specs

FRAMES = 40
SEQUENTIAL = "--match", "sequential", "--overlap", 3, "--neighbours", 0


def assert_complete(out):
    """Each frame is the one before it, moved by 4 pixels."""
    photos, matches = tool.read_photos(out), tool.read_matches(out)
    assert list(photos) == [f"frame{i}.png" for i in range(FRAMES)]
    pairs = [(i, j) for i in range(FRAMES) for j in (i + 1, i + 2, i + 4) if j < FRAMES]
    assert list(matches) == [(f"frame{i}.png", f"frame{j}.png") for i, j in pairs]
    for (i, j), ((first, second), rows) in zip(pairs, matches.items(), strict=False):
        shifts = photos[first].keypoints[rows[:, 0], :2] - photos[second].keypoints[rows[:, 1], :2]
        assert (abs(shifts - (4 * (j - i), 0)).max(axis=1) < 0.5).mean() > 0.8


def assert_ends_quietly(process):
    said = [line for line in tool.finish(process, 130).splitlines() if line]
    assert said == ["Interrupted. The same command resumes the run."]


def test_a_run_survives_the_death_of_one_of_two_workers(photos, out, cluster, on_cluster, add_frames):
    add_frames(FRAMES)
    with Client(cluster) as client:
        victim, process_id = next(iter(client.run(os.getpid).items()))
        process = tool.start(photos, out, *SEQUENTIAL, *on_cluster)
        tool.wait_until(lambda: client.processing()[victim] or process.poll() is not None)
        os.kill(process_id, signal.SIGKILL)
        assert not (out / "database.db").exists()
        tool.finish(process)
        assert victim not in client.nthreads()
    assert_complete(out)


@pytest.mark.parametrize(
    ("sent", "status", "workers"),
    [
        (signal.SIGKILL, -signal.SIGKILL, []),
        (signal.SIGKILL, -signal.SIGKILL, ["--workers", 2]),
        (signal.SIGINT, 130, []),
        (signal.SIGTERM, 130, ["--workers", 2]),
    ],
)
def test_an_interrupted_run_leaves_no_database_and_resumes(photos, out, add_frames, sent, status, workers):
    add_frames(FRAMES)
    process = tool.start(photos, out, *SEQUENTIAL, *workers)
    tool.wait_until(lambda: len(tool.cached_features(out)) >= 3 or process.poll() is not None)
    # A terminal or a batch system signals the workers too.
    (os.killpg if status == 130 else os.kill)(process.pid, sent)
    # This ends only when the workers, which share its output, have gone too.
    assert "Traceback" not in tool.finish(process, status)
    assert not (out / "database.db").exists()
    done = len(tool.cached_features(out))
    assert f"{FRAMES} photos ({done} reused" in tool.run(photos, out, *SEQUENTIAL)
    assert_complete(out)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_interrupted_as_it_starts_ends_quietly(photos, out, add_frames, sent):
    add_frames(FRAMES)
    process = tool.start(photos, out, *SEQUENTIAL, "--workers", 2, "--quiet")
    # The first child is Python's resource tracker.
    tool.wait_until(lambda: len(psutil.Process(process.pid).children()) >= 3)
    os.killpg(process.pid, sent)
    assert_ends_quietly(process)
    assert not (out / "database.db").exists()


@pytest.fixture
def waiting_for_a_worker(photos, out, add_frames):
    add_frames(1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        clients = len(empty.scheduler.clients)
        process = tool.start(photos, out, "--scheduler", empty.scheduler_address)
        tool.wait_until(lambda: len(empty.scheduler.clients) > clients)
        yield process, empty


def test_the_wait_for_a_worker_can_be_interrupted(waiting_for_a_worker):
    process, _ = waiting_for_a_worker
    os.killpg(process.pid, signal.SIGINT)
    assert_ends_quietly(process)


def test_a_frozen_scheduler_does_not_keep_an_interrupted_run_alive(waiting_for_a_worker):
    process, empty = waiting_for_a_worker
    asked, thawed = threading.Event(), threading.Event()

    def freeze(**_):
        asked.set()
        thawed.wait()

    # This answers Client.nthreads.
    empty.scheduler.handlers["ncores"] = freeze
    try:
        tool.wait_until(asked.is_set)
        process.terminate()
        assert "Interrupted" in tool.finish(process, 130)
    finally:
        thawed.set()


def test_a_run_from_scratch_redoes_only_what_changed(photos, out, add_frames):
    def again(*settings):
        return tool.run(photos, out, "--overwrite", *settings)

    add_frames(24)
    again()
    before = tool.read_photos(out)
    assert len(tool.read_matches(out)) == 276
    assert "276 pairs (276 reused)" in again()

    times = (photos / "frame23.png").stat()
    cv2.imwrite(photos / "frame23.png", cv2.imread(photos / "frame0.png"))
    os.utime(photos / "frame23.png", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "24 photos (23 reused" in again()
    tool.assert_same_features(tool.read_photos(out)["frame23.png"], before["frame0.png"])

    for i in range(3, 24):
        (photos / f"frame{i}.png").unlink()
    for path in tool.cached_features(out):
        os.truncate(path, path.stat().st_size - 1)
    assert "3 photos (0 reused" in again()
    assert len(tool.cached_features(out)) == 3

    output = again("--ratio", 0.6)
    assert "3 photos (3 reused" in output
    assert "3 pairs (0 reused)" in output
    assert "3 photos (0 reused" in again("--max-features", 30)
    assert 30 <= len(tool.read_photos(out)["frame0.png"].keypoints) < 35


def test_a_database_is_replaced_only_on_request_and_by_a_whole_one(photos, out, add_frames):
    add_frames(1)
    out.mkdir()
    (out / "database.db").write_bytes(b"precious")
    assert "--overwrite" in tool.run(photos, out, status=1)
    (photos / "frame0.png").write_bytes(b"broken")
    tool.run(photos, out, "--overwrite", status=1)
    assert (out / "database.db").read_bytes() == b"precious"


def test_a_database_in_use_is_not_said_to_need_replacing(photos, out, add_frames):
    add_frames(2)
    with closing(sqlite3.connect(collect(photos, out).database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CollectionError, match=r"locked\. Close the program that has it open$"):
            collect(photos, out)
    assert "2 earlier photos" in str(collect(photos, out))


def test_two_runs_cannot_write_one_database(photos, out, add_frames):
    add_frames(FRAMES)
    first = tool.start(photos, out)
    tool.wait_until(lambda: tool.cached_features(out) or first.poll() is not None)
    first.send_signal(signal.SIGSTOP)
    try:
        assert "another run" in tool.run(photos, out, status=1)
    finally:
        first.send_signal(signal.SIGCONT)
    tool.finish(first)


def test_without_a_device_the_run_fails_instead_of_skipping(photos, out, add_frames, monkeypatch):
    add_frames(1)
    for name in [name for name in os.environ if name.startswith(("OCL_", "GPUFEAT_BACKEND"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(photos))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    output = tool.run(photos, out, status=1)
    assert "gpufeat has no device to run on" in output
    assert "Traceback" not in output


def test_each_local_worker_gets_a_gpu_of_its_own():
    for count, expected in (None, ["2", "5"]), (3, ["2", "5", "2"]):
        specs = worker_specs(["2", "5"], count, "").values()
        assert [spec["options"]["env"]["CUDA_VISIBLE_DEVICES"] for spec in specs] == expected


def test_one_machine_starts_no_cluster(photos, out, add_frames):
    add_frames(2)
    program = "import sys, gpufeat.collection as c; c.collect(*sys.argv[1:]); print('dask' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-Bc", program, photos, out], text=True) == "False\n"
