"""Streams tasks through this process's threads, or through a cluster."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import gpufeat

from .interruption import stop_if_requested
from .settings import Options

Result = TypeVar("Result")


class Runner(NamedTuple):
    thread_count: int
    submit: Callable[..., Any]
    outcome: Callable[[Any], Any]

    def map(self, task: Callable[..., Result], items: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """The results in order. Few tasks are out at a time, so memory does not grow with their number."""
        waiting: deque[Any] = deque()
        for item in items:
            stop_if_requested()
            waiting.append(self.submit(task, item, *shared))
            while waiting and (len(waiting) > 3 * self.thread_count + 8 or waiting[0].done()):
                yield self.outcome(waiting.popleft())
        while waiting:
            stop_if_requested()
            yield self.outcome(waiting.popleft())


def visible_gpus() -> list[str]:
    count = gpufeat.deviceCount(gpufeat.BACKEND_CUDA)
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    return listed.split(",")[:count] if listed else [str(index) for index in range(count)]


def _processor_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def runner_for(options: Options) -> Iterator[Runner]:
    if options.scheduler or options.workers or len(visible_gpus()) > 1:
        # Only now, because Dask takes longer to import than a small collection takes in all.
        from .cluster import connect

        with connect(options.scheduler, options.workers) as runner:
            yield runner
        return
    count = _processor_count()
    threads = ThreadPoolExecutor(count)
    try:
        yield Runner(count, threads.submit, lambda future: future.result())
    finally:
        threads.shutdown(cancel_futures=True)
