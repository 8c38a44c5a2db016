"""Finds the photos in a folder tree."""

import os
import posixpath
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .interruption import stop_if_requested
from .settings import CollectionError

EXTENSIONS = {".bmp", ".jfif", ".jpe", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff"}
_RAW = ".3fr .arw .cr2 .cr3 .dng .iiq .nef .nrw .orf .pef .raf .raw .rw2 .srw"
_REMEDIES = {
    **dict.fromkeys(
        [".avif", ".heic", ".heif", ".jxl", ".webp"],
        "COLMAP cannot read this format; convert it to JPEG or PNG",
    ),
    **dict.fromkeys(_RAW.split(), "it is a RAW file; develop it to JPEG or TIFF"),
}
_STRAY_MASK = "it is named like a photo's mask; give a folder of masks as --masks"


class Skipped(NamedTuple):
    name: str
    reason: str


class Listing(NamedTuple):
    names: list[str]  # relative, as COLMAP stores them
    unusable: list[Skipped]
    other_extensions: Counter[str]


def natural_order(name: str) -> tuple[list[int | str], str]:
    """Puts frame9 before frame10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))], name


def list_photos(root: Path, leave_out: list[Path]) -> Listing:
    if not root.is_dir():
        raise CollectionError(f"{root} is not a folder")
    listing = Listing([], [], Counter())

    def note(error: OSError) -> None:
        listing.unusable.append(Skipped(error.filename, str(error.strerror)))

    visited = {folder.resolve() for folder in leave_out} - {root}
    for folder, inner, files in os.walk(root, onerror=note, followlinks=True):
        stop_if_requested()
        if (real := Path(folder).resolve()) in visited:
            inner.clear()
            continue
        visited.add(real)
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        prefix = Path(folder).relative_to(root)
        paths = [prefix / name for name in files if not name.startswith(".")]
        photos = {path for path in paths if path.suffix.lower() in EXTENSIONS}
        stems = {path.stem for path in photos}
        for path in paths:
            extension = path.suffix.lower()
            if path in photos and not (path.suffix == ".png" and path.with_suffix("") in photos):
                listing.names.append(path.as_posix())
            elif extension in _REMEDIES and path.stem not in stems:
                listing.unusable.append(Skipped(path.as_posix(), _REMEDIES[extension]))
            else:
                listing.other_extensions[extension or "no extension"] += 1
    files_named = set(map(posixpath.basename, listing.names))
    masks = {
        name
        for name in listing.names
        if posixpath.basename(name)[:-4] in files_named and name.endswith(".png")
    }
    listing.unusable.extend(Skipped(name, _STRAY_MASK) for name in sorted(masks))
    listing.names[:] = (name for name in listing.names if name not in masks)
    if not listing.names:
        cause = (
            ": ".join(listing.unusable[0])
            if listing.unusable
            else f"they must end in {', '.join(sorted(EXTENSIONS))}"
        )
        raise CollectionError(f"{root} has no photos; {cause}")
    listing.names.sort(key=natural_order)
    return listing
