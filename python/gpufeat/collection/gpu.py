"""Shares a worker's GPU among its threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import gpufeat

from .settings import CollectionError

# Each call has working memory of its own: for SIFT, about 3 GB at this many pixels in all.
_MOST_PIXELS = 20_000_000
MATCHING_LOAD = _MOST_PIXELS // 4

_changed = threading.Condition()
_pixels_in_work = 0


@contextmanager
def turn_on_gpu(task: str, pixels: int) -> Iterator[None]:
    """A failure here is the device's and not a photo's, so it ends the run."""
    global _pixels_in_work
    with _changed:
        _changed.wait_for(lambda: _pixels_in_work == 0 or _pixels_in_work + pixels <= _MOST_PIXELS)
        _pixels_in_work += pixels
    try:
        yield
    except gpufeat.error as error:
        raise CollectionError(f"cannot {task}: {str(error).strip()}") from None
    finally:
        with _changed:
            _pixels_in_work -= pixels
            _changed.notify_all()
