"""A whole run. Workers fill the cache while this thread copies it, in order, into the database."""

import sys
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pycolmap
from tqdm import tqdm

from .cameras import Cameras, check_camera_options
from .choosing import Chooser, Round, round_of
from .database import Database, Image, editing
from .detection import Features
from .extraction import Extracted, Sources, extract_photos, find_change
from .interruption import stop_if_requested
from .listing import Listing, Skipped, list_photos
from .matching import Block, Photo, Results, in_blocks, match_block
from .pairs import group_labels, listed_pairs
from .runners import Runner, runner_for
from .settings import CollectionError, Options
from .summary import Summary
from .workspace import Workspace

# An H100 decodes this many JPEG files at once. They also hide what Dask spends on a task.
_MOST_PHOTOS_IN_A_TASK = 7
# A thread decodes about this many on the CPU in the time that nvJPEG takes to start.
_LEAST_PHOTOS_FOR_NVJPEG = 60


def _batches_of(names: list[str], thread_count: int) -> Iterator[list[str]]:
    """Small at first, so that writing starts early, and at the end, so that threads finish together."""
    start = 0
    while start < len(names):
        size = min(
            start // thread_count + 1, (len(names) - start) // thread_count + 1, _MOST_PHOTOS_IN_A_TASK
        )
        yield names[start : start + size]
        start += size


@contextmanager
def _timed(summary: Summary, stage: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    summary.seconds[stage] = summary.seconds.get(stage, 0) + time.monotonic() - began


def _names_by(labelled: Iterable[tuple[Hashable, str]]) -> list[list[str]]:
    groups = defaultdict(list)
    for label, name in labelled:
        groups[label].append(name)
    return sorted(groups.values(), key=len, reverse=True)


class _Run:
    def __init__(
        self, options: Options, runner: Runner, work: Workspace, database: Database, summary: Summary
    ) -> None:
        self._options = options
        self._runner = runner
        self._work = work
        self._database = database
        self._summary = summary
        self._photos: dict[int, Photo] = {}
        self._featured: list[int] = []
        self._match_keys: set[str] = set()

    def extract(self, folder: Path, listing: Listing) -> None:
        cache, options, summary = self._work.features, self._options, self._summary
        stored = {image.name: image for image in self._database.images()}
        for image in stored.values():
            if image.has_features:
                self._take_over(image)
        for unusable in listing.unusable:
            self._skip(unusable)
        sources, origins = Sources(folder, options.masks), self._database.origins()
        known = [(name, origins[name]) for name in listing.names if name in origins and name in stored]
        for changed in filter(None, self._runner.map(find_change, known, sources)):
            self._skip(changed)
        names = [name for name in listing.names if not (name in stored and stored[name].has_features)]
        summary.earlier_photos = len(listing.names) - len(names)
        summary.masked_photos = sum(sources.mask_of(name) is not None for name in listing.names)
        if options.masks and summary.masked_photos == 0:
            raise CollectionError(
                f"{options.masks} has no mask for any photo, such as {listing.names[0]}.png"
            )
        cameras = Cameras(self._database, folder, options)
        decodes_on_gpu = len(names) >= _LEAST_PHOTOS_FOR_NVJPEG * self._runner.thread_count
        shared = sources, options.extraction, cache, decodes_on_gpu
        with self._progress("Extracting", len(names), "photo") as progress:
            for batch in self._runner.map(
                extract_photos, _batches_of(names, self._runner.thread_count), *shared
            ):
                for photo in batch:
                    if isinstance(photo, Skipped):
                        self._skip(photo)
                    else:
                        self._add(photo, stored.get(photo.name), cameras)
                progress.update(len(batch))
        if not self._photos:
            raise CollectionError(f"none of the photos in {folder} can be used")
        cache.keep_only({photo.key for photo in self._photos.values()})
        summary.duplicates = [
            names
            for names in _names_by((self._photos[i].digest, self._photos[i].name) for i in self._featured)
            if len(names) > 1
        ]

    def match(self, listed: list[tuple[str, str]]) -> None:
        if self._options.match != "none":
            self._try(round_of(self._database.unjudged_pairs()), are_matched=True)
        if self._options.pairs:
            ids = {photo.name: image for image, photo in self._photos.items()}
            self._try(
                round_of(
                    (ids[first], ids[second]) for first, second in listed if first in ids and second in ids
                )
            )
        else:
            rounds = Chooser(
                self._photos, self._featured, self._database, self._runner, self._work.features
            ).rounds(self._options)
            while pairs := self._next_of(rounds):
                self._try(pairs)
        self._work.matches.keep_only(self._match_keys)
        verified = self._database.verified_pairs()
        groups = _names_by(
            (label, self._photos[image].name) for image, label in group_labels(self._photos, verified).items()
        )
        self._summary.verified_pairs = len(verified)
        self._summary.groups = [names for names in groups if len(names) > 1]
        self._summary.unconnected = [names[0] for names in groups if len(names) == 1]

    def _next_of(self, rounds: Iterator[Round]) -> Round | None:
        with _timed(self._summary, "Choosing pairs"):
            return next(rounds, None)

    def _try(self, proposed: Round, are_matched: bool = False) -> None:
        pairs, count = proposed
        if count == 0:
            return
        database, cache, photos = self._database, self._work.matches, self._photos
        with _timed(self._summary, "Matching"), self._progress("Matching", count, "pair") as progress:

            def blocks() -> Iterator[Block]:
                for block in in_blocks(pairs):
                    new = database.without_judged([(i, j) for i, j in block if i in photos and j in photos])
                    progress.update(len(block) - len(new))
                    if new:
                        images = sorted({image for pair in new for image in pair})
                        given = list(map(database.matches_of, new)) if are_matched else None
                        yield Block(new, {image: photos[image] for image in images}, given)

            shared = self._options.features, self._options.ratio, self._work.features, cache
            for matched in self._runner.map(match_block, blocks(), *shared):
                database.add_pairs(matched.pairs, Results(*cache.load(matched.key)))
                self._match_keys.add(matched.key)
                self._summary.tried_pairs += len(matched.pairs)
                self._summary.reused_pairs += matched.reused * len(matched.pairs)
                progress.update(len(matched.pairs))

    def _take_over(self, image: Image) -> None:
        """Workers read the cache, not the database."""
        stop_if_requested()
        features = self._database.features_of(image)
        digest = features.digest()
        if self._work.features.find(digest) is None:
            self._work.features.save(digest, features)
        self._enlist(image, digest, digest, features)

    def _add(self, photo: Extracted, stored: Image | None, cameras: Cameras) -> None:
        features = Features(*self._work.features.load(photo.key))
        image = stored or self._database.add_image(
            photo.name, cameras.id_for(photo.name, photo.exif, *features.size.tolist()), photo.exif
        )
        self._database.add_features(image, features, photo.origin)
        self._enlist(image, photo.key, photo.digest, features)
        self._summary.added_photos += 1
        self._summary.reused_photos += photo.reused
        self._summary.features += len(features.keypoints)

    def _enlist(self, image: Image, key: str, digest: str, features: Features) -> None:
        self._photos[image.id] = Photo.of(image.name, key, digest, self._database.cameras[image.camera])
        if len(features.keypoints) > 0:
            self._featured.append(image.id)
        else:
            self._summary.featureless.append(image.name)

    def _skip(self, photo: Skipped) -> None:
        self._summary.skipped[photo.name] = photo.reason
        tqdm.write(f"Skipped {photo.name}: {photo.reason}", sys.stderr)

    def _progress(self, action: str, total: int, unit: str) -> "tqdm[Any]":
        # A log file gets fewer updates than a terminal.
        interval = 0.1 if sys.stderr.isatty() else 10
        return tqdm(desc=action, total=total, unit=unit, mininterval=interval, disable=self._options.quiet)


def _fill(photos: Path, options: Options, summary: Summary) -> None:
    work = Workspace(summary.database)
    listing = list_photos(photos, [work.folder, *filter(None, [options.masks])])
    if others := ", ".join(f"{count} ({extension})" for extension, count in listing.other_extensions.items()):
        print(f"Files that are not taken for photos: {others}", file=sys.stderr)
    with work.claimed():
        is_new = options.overwrite or not summary.database.exists()
        with editing(work.draft if is_new else summary.database, options.features) as database:
            names = {*listing.names, *(image.name for image in database.images())}
            listed = listed_pairs(options.pairs, names) if options.pairs else []
            with runner_for(options) as runner:
                run = _Run(options, runner, work, database, summary)
                with _timed(summary, "Extracting"):
                    run.extract(photos, listing)
                run.match(listed)
            stop_if_requested()
        if is_new:
            with _timed(summary, "Saving"):
                work.publish_draft(options.overwrite)


def build_database(photos: Path, out: Path, options: Options) -> Summary:
    check_camera_options(options)
    names_file = out.suffix.lower() == ".db" or out.is_file()
    summary = Summary((out if names_file else out / "database.db").resolve())
    models = summary.database.with_name("sparse")
    if options.masks and not options.masks.is_dir():
        raise CollectionError(f"--masks is {options.masks}, which is not a folder")
    if options.reconstruct and any(models.glob("*")):
        raise CollectionError(f"{models} has a model already; move it away, or leave out --reconstruct")
    try:
        _fill(photos, options, summary)
        if options.reconstruct:
            with _timed(summary, "Reconstructing"):
                found = pycolmap.incremental_mapping(summary.database, photos, models)
            summary.models = [model.num_reg_images() for model in found.values()]
        summary.write_report()
    except OSError as error:
        raise CollectionError(str(error)) from error
    return summary
