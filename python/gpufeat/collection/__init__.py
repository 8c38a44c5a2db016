"""From a folder of photos to a verified COLMAP database. It needs `pip install "gpufeat[collections]"`."""

import os
from pathlib import Path
from typing import Any

from .settings import CollectionError as CollectionError
from .settings import Options as Options
from .summary import Summary as Summary


def collect(photos: str | os.PathLike[str], out: str | os.PathLike[str], **options: Any) -> Summary:
    """Does what `gpufeat collect PHOTOS OUT` does. The options are the fields of `Options`."""
    checked = Options(**options)
    # Only now, because the command must take over the signals before NumPy starts its threads.
    try:
        from .pipeline import build_database
    except ModuleNotFoundError as error:
        raise CollectionError(f'{error}; install "gpufeat[collections]"') from None
    return build_database(Path(photos).resolve(), Path(out), checked)
