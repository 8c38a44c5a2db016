"""Starts or joins a Dask cluster, and streams tasks through it."""

import logging
import os
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import dask
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, Nanny, Scheduler, SpecCluster

import gpufeat

from .cache import key_of
from .interruption import wait_until
from .settings import CollectionError

Result = TypeVar("Result")
_SECONDS_TO_WAIT_FOR_A_WORKER = 60
_LOCAL_SETTINGS = {
    # These two would take Python's lock from the decoding threads 150 times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    # A thread then finds its next task on the worker, without waiting for the scheduler.
    "distributed.scheduler.worker-saturation": 2.0,
}


def _gpus() -> list[str]:
    count = gpufeat.deviceCount(gpufeat.BACKEND_CUDA)
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    return listed.split(",")[:count] if listed else [str(index) for index in range(count)]


def worker_specs(gpus: list[str], count: int | None, scratch: str) -> dict[int, dict[str, Any]]:
    """The workers take the GPUs in turn, and share the cores as decoding threads."""
    count = count or max(len(gpus), 1)
    options = {
        "host": "127.0.0.1",
        # A core is left to the writer. More threads than cores are a quarter slower, not faster.
        "nthreads": max((CPU_COUNT - 1) // count, 2),
        "memory_limit": 0,
        "local_directory": scratch,
        # As in `_local_cluster`. The first holds until the second has run.
        "silence_logs": logging.CRITICAL,
        "preload": ["import logging\nlogging.disable(logging.ERROR)"],
    }
    specs = {}
    for index in range(count):
        # The worker's threads fill the cores, so OpenCV needs none of its own.
        variables = {"OPENCV_FOR_THREADS_NUM": "1"}
        if gpus:
            variables["CUDA_VISIBLE_DEVICES"] = gpus[index % len(gpus)]
        specs[index] = {"cls": Nanny, "options": options | {"env": variables}}
    return specs


@contextmanager
def _local_cluster(count: int | None, scratch: str) -> Iterator[SpecCluster]:
    loopback_only = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    workers, scheduler = worker_specs(_gpus(), count, scratch), {"cls": Scheduler, "options": loopback_only}
    # Dask logs tracebacks as it stops, when its own `silence_logs` has ended. Tasks' errors are raised here.
    logging.disable(logging.ERROR)
    with dask.config.set(_LOCAL_SETTINGS), SpecCluster(workers, scheduler) as cluster:
        yield cluster


def _wait_for_a_worker(client: Client) -> None:
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_WORKER
    wait_until(lambda: client.nthreads() or time.monotonic() > deadline)
    if not client.nthreads():
        raise TimeoutError(f"it has had no worker for {_SECONDS_TO_WAIT_FOR_A_WORKER} seconds")


def _send_code(client: Client, scratch: str) -> None:
    """Gives this package to the scheduler and its workers, present and future, unless an earlier run has."""
    package = Path(__file__).parent
    version = key_of([path.read_bytes() for path in sorted(package.glob("*.py"))])
    paths = client.run_on_scheduler(lambda: sys.path)
    held = {Path(path).stem for path in paths if Path(path).match(f"{package.name}-*.zip")}
    name = f"{package.name}-{version}"
    if not held:
        client.upload_file(shutil.make_archive(f"{scratch}/{name}", "zip", package.parent, package.name))
    elif held != {name}:
        raise CollectionError("the cluster has loaded another version of this tool; restart the cluster")


def _attempt(task: Callable[..., Result], *arguments: Any) -> Result | CollectionError:
    """Returns a foreseen failure, which the worker would otherwise log with a traceback."""
    try:
        return task(*arguments)
    except (CollectionError, OSError) as error:
        return CollectionError(str(error))


def _outcome(future: Any) -> Any:
    wait_until(future.done)
    try:
        result = future.result()
    except KilledWorker:
        raise CollectionError("a task has ended several workers; they may lack memory") from None
    except CancelledError as error:
        raise CollectionError(f"the scheduler was lost, or it cancelled the work: {error}") from None
    if isinstance(result, CollectionError):
        raise result
    return result


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.thread_count: int = sum(client.nthreads().values())

    def map(self, task: Callable[..., Result], items: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """The results in order. Few tasks are out at a time, so memory does not grow with their number."""
        waiting: deque[Any] = deque()
        for item in items:
            # In a closure, because Dask would search a list or tuple for tasks of its own.
            waiting.append(self._client.submit(lambda item=item: _attempt(task, item, *shared), pure=False))
            if len(waiting) > 3 * self.thread_count + 8:
                yield _outcome(waiting.popleft())
        while waiting:
            yield _outcome(waiting.popleft())


@contextmanager
def connect(address: str | None, worker_count: int | None) -> Iterator[Cluster]:
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        target = address or stack.enter_context(_local_cluster(worker_count, scratch))
        try:
            client = stack.enter_context(Client(target, timeout=10))
            _wait_for_a_worker(client)
        except (OSError, TimeoutError, ValueError) as error:
            raise CollectionError(f"cannot use the scheduler at {target}: {error}") from None
        if address:
            _send_code(client, scratch)
        yield Cluster(client)
