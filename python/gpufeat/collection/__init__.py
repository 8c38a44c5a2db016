"""From a folder of photos to a verified COLMAP database. It needs `pip install "gpufeat[collections]"`."""

import os
import threading
from pathlib import Path
from typing import Any

import gpufeat

from . import residents
from .settings import CollectionError as CollectionError
from .settings import Options as Options
from .summary import Summary as Summary


def _start_gpu(options: Options) -> None:
    """Starting CUDA takes as long as the imports do, so they run side by side."""
    if not (options.scheduler or options.workers) and gpufeat.deviceCount(gpufeat.BACKEND_CUDA) == 1:
        gpufeat.available()


def _collect(photos: str | os.PathLike[str], out: str | os.PathLike[str], options: Options) -> Summary:
    starting = threading.Thread(target=_start_gpu, args=[options])
    starting.start()
    try:
        # Only now, because the command must take over the signals before NumPy starts its threads.
        from .pipeline import build_database

        return build_database(Path(photos).resolve(), Path(out), options)
    except ModuleNotFoundError as error:
        raise CollectionError(f'{error}; install "gpufeat[collections]"') from None
    finally:
        starting.join()


def collect(photos: str | os.PathLike[str], out: str | os.PathLike[str], **options: Any) -> Summary:
    """Does what `gpufeat collect PHOTOS OUT` does. The options are the fields of `Options`."""
    try:
        return _collect(photos, out, Options(**options))
    finally:
        residents.release()
