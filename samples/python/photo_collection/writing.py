"""Copies finished work from the cache to the database, in a process that does nothing else.

pycolmap keeps Python's lock while it writes, so beside Dask's client each would hold the other up.
"""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from .cache import Cache
from .database import DatabaseWriter
from .detection import Features
from .extraction import Extracted
from .matching import Matched, load_matches
from .settings import CollectionError, Options

Item = TypeVar("Item")
_WRITES_AHEAD = 4
_writer: DatabaseWriter  # in the writing process


def _end_with_parent() -> None:
    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _open(path: Path, options: Options) -> None:
    global _writer
    _writer = DatabaseWriter(path, options)


def _close() -> None:
    _writer.close()


def write_photos(photos: list[Extracted], cache: Cache) -> int:
    """Returns how many features they have."""
    count = 0
    with _writer.transaction():
        for photo in photos:
            features = Features(*cache.load(photo.key))
            _writer.add_photo(photo.name, photo.exif, features)
            count += len(features.keypoints)
    return count


def write_matches(block: Matched, cache: Cache) -> int:
    """Returns how many there are."""
    count = 0
    with _writer.transaction():
        for pair, rows in load_matches(block, cache):
            _writer.add_matches(*pair, rows)
            count += len(rows)
    return count


class WritingProcess:
    def __init__(self, process: ProcessPoolExecutor, opened: "Future[None]") -> None:
        self._process, self._opened = process, opened

    def write(
        self, step: Callable[[Item, Cache], int], items: Iterable[Item], cache: Cache
    ) -> Iterator[tuple[Item, int]]:
        """Yields each item when it has been written, with what `step` returned."""
        self._opened.result()
        waiting: deque[tuple[Item, Any]] = deque()
        for item in items:
            waiting.append((item, self._process.submit(step, item, cache)))
            while waiting and (len(waiting) > _WRITES_AHEAD or waiting[0][1].done()):
                written, future = waiting.popleft()
                yield written, future.result()
        yield from ((written, future.result()) for written, future in waiting)


@contextmanager
def writing_to(path: Path, options: Options) -> Iterator[WritingProcess]:
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent) as process:
            yield WritingProcess(process, process.submit(_open, path, options))
            process.submit(_close).result()
    except BrokenProcessPool:
        raise CollectionError(f"the process that was writing {path} has died; is the disk full?") from None
