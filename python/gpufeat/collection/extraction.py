"""A worker's task: the features of some photos, from the cache or into it."""

import os
from pathlib import Path
from typing import NamedTuple

from .cache import Cache, key_of
from .decoding import BrokenPhoto, decode, looks_like_a_mask, opened, read_mask
from .detection import Features, find_features
from .exif import Exif, read_exif
from .files import read_file
from .interruption import stop_if_requested
from .listing import Skipped
from .settings import CollectionError, Extraction


class Sources(NamedTuple):
    photos: Path
    masks: Path | None

    def mask_of(self, name: str) -> str | None:
        """By COLMAP's two rules for a folder of masks. One can also lie beside its photo."""
        paths = [f"{self.photos}/{name}.png"]
        if self.masks not in (None, self.photos):
            paths[:0] = (f"{self.masks}/{stem}.png" for stem in (name, os.path.splitext(name)[0]))
        return next(filter(os.path.isfile, paths), None)


class Extracted(NamedTuple):
    name: str
    key: str
    digest: str
    exif: Exif
    reused: bool


def _read(root: Path, name: str) -> bytes:
    try:
        name.encode()
        content = read_file(f"{root}/{name}")
    except FileNotFoundError:
        content = None
    except UnicodeEncodeError:
        raise BrokenPhoto("its name is not UTF-8, which COLMAP needs") from None
    except OSError as error:
        raise BrokenPhoto(f"it cannot be read: {error.strerror}") from None
    if content is None:
        raise BrokenPhoto("it is a broken link, or not an ordinary file")
    if not content:
        raise BrokenPhoto("it is empty")
    return content


def _extract(name: str, sources: Sources, settings: Extraction, cache: Cache) -> Extracted:
    stop_if_requested()
    content, mask_path = _read(sources.photos, name), sources.mask_of(name)
    key = key_of(name, settings, contents=[content, (read_file(mask_path) if mask_path else None) or b""])
    with opened(f"{sources.photos}/{name}") as file:
        exif = read_exif(file.spec())
        if cached := cache.find(key):
            return Extracted(name, key, Features(*cached).digest(), exif, True)
        grey, mask = decode(file, content)
    if mask is None and looks_like_a_mask(grey):
        raise BrokenPhoto(
            "it has only black and one other shade, like a mask; give a folder of masks as --masks"
        )
    if mask_path:
        mask = read_mask(mask_path, grey.shape) & (True if mask is None else mask)
    features = find_features(name, grey, mask, settings)
    cache.save(key, features)
    return Extracted(name, key, features.digest(), exif, False)


def extract_photos(
    names: list[str], sources: Sources, settings: Extraction, cache: Cache
) -> list[Extracted | Skipped]:
    for folder in (*sources, cache.folder):
        if folder and not folder.is_dir():
            raise CollectionError(f"a worker cannot see {folder}; all must have the folders at these paths")
    outcomes: list[Extracted | Skipped] = []
    for name in names:
        try:
            outcomes.append(_extract(name, sources, settings, cache))
        except BrokenPhoto as problem:
            outcomes.append(Skipped(name, str(problem)))
    return outcomes
