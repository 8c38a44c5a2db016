"""Shares a worker's GPU among its threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import cv2

from .settings import CollectionError

# Each call has working memory of its own. Three keep a GPU busy while the other threads decode.
_turns = threading.Semaphore(3)


@contextmanager
def turn_on_gpu(task: str) -> Iterator[None]:
    """A failure here is the device's and not a photo's, so it ends the run."""
    with _turns:
        try:
            yield
        except cv2.error as error:
            raise CollectionError(f"cannot {task}: {str(error).strip()}") from None
