"""Starts or joins a Dask cluster."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, Nanny, Scheduler, SpecCluster

from .interruption import wait_until
from .runners import Result, Runner, visible_gpus
from .settings import MALLOC_MMAP_THRESHOLD, MALLOC_TRIM_THRESHOLD, CollectionError

_SECONDS_TO_WAIT_FOR_A_WORKER = 60
_LOCAL_SETTINGS = {
    # These two would take Python's lock from the decoding threads 150 times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    # A thread then finds its next task on the worker, without waiting for the scheduler.
    "distributed.scheduler.worker-saturation": 2.0,
}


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
        variables = {
            "MALLOC_MMAP_THRESHOLD_": str(MALLOC_MMAP_THRESHOLD),
            "MALLOC_TRIM_THRESHOLD_": str(MALLOC_TRIM_THRESHOLD),
        }
        if gpus:
            variables["CUDA_VISIBLE_DEVICES"] = gpus[index % len(gpus)]
        specs[index] = {"cls": Nanny, "options": options | {"env": variables}}
    return specs


@contextmanager
def _local_cluster(count: int | None, scratch: str) -> Iterator[SpecCluster]:
    loopback_only = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    workers, scheduler = (
        worker_specs(visible_gpus(), count, scratch),
        {"cls": Scheduler, "options": loopback_only},
    )
    # Dask logs tracebacks as it stops, when its own `silence_logs` has ended. Tasks' errors are raised here.
    logging.disable(logging.ERROR)
    with dask.config.set(_LOCAL_SETTINGS), SpecCluster(workers, scheduler) as cluster:
        yield cluster


def _wait_for_a_worker(client: Client) -> None:
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_WORKER
    wait_until(lambda: client.nthreads() or time.monotonic() > deadline)
    if not client.nthreads():
        raise TimeoutError(f"it has had no worker for {_SECONDS_TO_WAIT_FOR_A_WORKER} seconds")


def _require_same_release(client: Client) -> None:
    own = version("gpufeat")
    for worker, theirs in client.run(version, "gpufeat", on_error="return").items():
        if theirs != own:
            raise CollectionError(f"the worker at {worker} does not have gpufeat {own}, as this machine does")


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


@contextmanager
def connect(address: str | None, worker_count: int | None) -> Iterator[Runner]:
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        target = address or stack.enter_context(_local_cluster(worker_count, scratch))
        try:
            client = stack.enter_context(Client(target, timeout=10))
            _wait_for_a_worker(client)
        except (OSError, TimeoutError, ValueError) as error:
            raise CollectionError(f"cannot use the scheduler at {target}: {error}") from None
        if address:
            _require_same_release(client)

        def submit(task: Callable[..., Any], *arguments: Any) -> Any:
            # In a closure, because Dask would search a list or tuple for tasks of its own.
            return client.submit(lambda: _attempt(task, *arguments), pure=False)

        yield Runner(sum(client.nthreads().values()), submit, _outcome)
