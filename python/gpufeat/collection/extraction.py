"""A worker's task: the features of some photos, from the cache or into it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gpufeat._core import _DevicePhoto

from .cache import Cache, digest_of, key_of
from .decoding import BrokenPhoto, decode, is_plain_jpeg, looks_like_a_mask, opened, read_mask
from .detection import Features, find_features
from .exif import Exif, read_exif
from .files import read_file
from .interruption import stop_if_requested
from .listing import Skipped
from .nvjpeg import Jpeg, decoded_on_gpu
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


class Origin(NamedTuple):
    """Digests of a photo's file, and of its mask's if it has one."""

    photo: str
    mask: str | None


class Extracted(NamedTuple):
    name: str
    key: str
    digest: str
    origin: Origin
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


def _origin_of(content: bytes, mask_path: str | None) -> Origin:
    return Origin(digest_of([content]), mask_path and digest_of([read_file(mask_path) or b""]))


class _Photo:
    """A file whose header has been read."""

    def __init__(self, name: str, sources: Sources, settings: Extraction) -> None:
        stop_if_requested()
        self._name, self._path, self._settings = name, f"{sources.photos}/{name}", settings
        self.content, self._mask_path = _read(sources.photos, name), sources.mask_of(name)
        self._origin = _origin_of(self.content, self._mask_path)
        self.key = key_of(name, settings, self._origin)
        with opened(self._path) as file:
            header, self._is_jpeg = file.spec(), file.format_name() == "jpeg"
            self._exif, self.shape = read_exif(header), (header.height, header.width)

    def features(self, decoded: _DevicePhoto | None = None) -> Features:
        stop_if_requested()
        mask = read_mask(self._mask_path, self.shape) if self._mask_path else None
        if decoded:
            return find_features(self._name, decoded, self.shape, mask, self._settings)
        with opened(self._path) as file:
            grey, opaque = decode(file, self.content)
        if opaque is not None:
            mask = opaque if mask is None else mask & opaque
        elif not self._is_jpeg and looks_like_a_mask(grey):
            raise BrokenPhoto(
                "it has only black and one other shade, like a mask; give a folder of masks as --masks"
            )
        return find_features(self._name, grey, self.shape, mask, self._settings)

    def outcome(self, features: Features, reused: bool) -> Extracted:
        return Extracted(self._name, self.key, features.digest(), self._origin, self._exif, reused)


def find_change(photo: tuple[str, Origin], sources: Sources) -> Skipped | None:
    """For a photo that an earlier run has added. A later run need not name the masks again."""
    name, stored = photo
    try:
        origin = _origin_of(_read(sources.photos, name), sources.mask_of(name))
    except BrokenPhoto as problem:
        return Skipped(name, f"{problem}; the database keeps its earlier features")
    if origin.photo == stored.photo and origin.mask in (None, stored.mask):
        return None
    changed = "its mask" if origin.photo == stored.photo else "it"
    return Skipped(
        name, f"{changed} has changed, but the database keeps its earlier features; see --overwrite"
    )


def extract_photos(
    names: list[str], sources: Sources, settings: Extraction, cache: Cache, decodes_on_gpu: bool
) -> list[Extracted | Skipped]:
    for folder in (*sources, cache.folder):
        if folder and not folder.is_dir():
            raise CollectionError(f"a worker cannot see {folder}; all must have the folders at these paths")
    outcomes: dict[str, Extracted | Skipped] = {}

    @contextmanager
    def skipping_if_broken(name: str) -> Iterator[None]:
        try:
            yield
        except BrokenPhoto as problem:
            outcomes[name] = Skipped(name, str(problem))

    def finish(name: str, photo: _Photo, features: Features) -> None:
        cache.save(photo.key, features)
        outcomes[name] = photo.outcome(features, False)

    jpegs: dict[str, _Photo] = {}
    for name in names:
        with skipping_if_broken(name):
            photo = _Photo(name, sources, settings)
            if cached := cache.find(photo.key):
                outcomes[name] = photo.outcome(Features(*cached), True)
            elif decodes_on_gpu and is_plain_jpeg(photo.content):
                jpegs[name] = photo
            else:
                finish(name, photo, photo.features())
    found: dict[str, Features] = {}
    with decoded_on_gpu({name: Jpeg(photo.content, photo.shape) for name, photo in jpegs.items()}) as decoded:
        for name, pixels in decoded.items():
            with skipping_if_broken(name):
                found[name] = jpegs[name].features(pixels)
    for name, photo in jpegs.items():
        with skipping_if_broken(name):
            finish(name, photo, found.get(name) or photo.features())
    return [outcomes[name] for name in names]
