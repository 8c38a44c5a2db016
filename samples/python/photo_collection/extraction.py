"""A worker's task: the features of some photos, from the cache or into it."""

from pathlib import Path
from typing import NamedTuple

from .cache import Cache, key_of
from .decoding import BrokenPhoto, decode, open_photo
from .detection import find_features
from .exif import Exif, read_exif
from .files import read_file
from .listing import Skipped
from .settings import CollectionError, Extraction


class Extracted(NamedTuple):
    name: str
    key: str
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
    return content


def _extract(name: str, root: Path, settings: Extraction, cache: Cache) -> Extracted | Skipped:
    try:
        content = _read(root, name)
        key = key_of(name, settings, content=content)
        with open_photo(content) as photo:
            exif = read_exif(photo)
            reused = cache.find(key) is not None
            if not reused:
                cache.save(key, find_features(name, decode(photo, content), settings))
    except BrokenPhoto as problem:
        return Skipped(name, str(problem))
    return Extracted(name, key, exif, reused)


def extract_photos(
    names: list[str], root: Path, settings: Extraction, cache: Cache
) -> list[Extracted | Skipped]:
    for folder in (root, cache.folder):
        if not folder.is_dir():
            raise CollectionError(
                f"a worker cannot see {folder}; all must have PHOTOS and OUT at these paths"
            )
    return [_extract(name, root, settings, cache) for name in names]
