"""The commands' image files."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gpufeat
from gpufeat import _core

# OpenCV's flags for reading an image.
UNCHANGED, GRAYSCALE, COLOR, ANYDEPTH = -1, 0, 1, 2


@contextmanager
def starting_device() -> Iterator[Executor]:
    """The driver is slow to start, so it does so while NumPy is imported and the files are read."""
    # These commands use one stream, and CUDA starts a third sooner without its usual eight connections.
    os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "1")
    with ThreadPoolExecutor() as threads:
        threads.submit(gpufeat.available)
        yield threads


def protect(output: Path, *inputs: Path | None) -> None:
    if output.exists() and any(path and os.path.samefile(path, output) for path in inputs):
        raise gpufeat.error(f"{output} is one of the photographs; name another file with --output")


def read_with_alpha(path: Path) -> Any:
    # Only the first way keeps alpha, and only the second turns a photograph upright.
    stored = _core._read_image(path, UNCHANGED)
    return stored if stored.shape[2:] == (4,) else _core._read_image(path, COLOR | ANYDEPTH)
