"""Finds the photos in a folder tree."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .interruption import stop_if_requested
from .settings import CollectionError

EXTENSIONS = {".bmp", ".jfif", ".jpe", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


class Skipped(NamedTuple):
    name: str
    reason: str


class Listing(NamedTuple):
    names: list[str]  # relative, as COLMAP stores them
    unreadable: list[Skipped]
    other_extensions: Counter[str]


def _natural_order(name: str) -> tuple[list[int | str], str]:
    """Puts frame9 before frame10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))], name


def list_photos(root: Path, leave_out: Path) -> Listing:
    if not root.is_dir():
        raise CollectionError(f"{root} is not a folder")
    listing = Listing([], [], Counter())

    def note(error: OSError) -> None:
        listing.unreadable.append(Skipped(error.filename, str(error.strerror)))

    visited = {leave_out.resolve()}
    for folder, inner, files in os.walk(root, onerror=note, followlinks=True):
        stop_if_requested()
        if (real := Path(folder).resolve()) in visited:
            inner.clear()
            continue
        visited.add(real)
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        prefix = Path(folder).relative_to(root)
        for path in (prefix / name for name in files if not name.startswith(".")):
            if path.suffix.lower() in EXTENSIONS:
                listing.names.append(path.as_posix())
            else:
                listing.other_extensions[path.suffix.lower() or "no extension"] += 1
    if not listing.names:
        raise CollectionError(f"{root} has no photos; they must end in {', '.join(sorted(EXTENSIONS))}")
    listing.names.sort(key=_natural_order)
    return listing
