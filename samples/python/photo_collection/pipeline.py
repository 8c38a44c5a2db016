"""A whole run. Workers fill the cache while it is copied, in order, into a draft of the database."""

import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from .cluster import Cluster, connect
from .database import check_camera_model
from .extraction import Extracted, extract_photos
from .interruption import stop_if_requested
from .listing import Skipped, list_photos
from .matching import blocks_of, count_pairs, match_block
from .settings import CollectionError, Matching, Options
from .workspace import Workspace
from .writing import WritingProcess, write_matches, write_photos, writing_to

# Enough to hide what Dask spends on a task.
MOST_PHOTOS_IN_A_TASK = 32


def _batches_of(names: list[str], thread_count: int) -> Iterator[list[str]]:
    """Small at first, so that the writer starts early, and at the end, so that threads finish together."""
    start = 0
    while start < len(names):
        size = min(start // 8 + 1, (len(names) - start) // thread_count + 1, MOST_PHOTOS_IN_A_TASK)
        yield names[start : start + size]
        start += size


class _Run:
    def __init__(self, options: Options, cluster: Cluster, work: Workspace, writer: WritingProcess) -> None:
        self._options, self._cluster, self._work, self._writer = options, cluster, work, writer
        self.skipped_count = 0

    def skip(self, photo: Skipped) -> None:
        self.skipped_count += 1
        tqdm.write(f"Skipped {photo.name}: {photo.reason}", sys.stderr)

    def extract(self, names: list[str]) -> list[str]:
        """Returns the cache key of each photo that went into the database."""
        cache, options, began = self._work.features, self._options, time.monotonic()
        batches = _batches_of(names, self._cluster.thread_count)
        outcomes = self._cluster.map(extract_photos, batches, options.photos, options.extraction, cache)
        keys: list[str] = []
        reused_count, feature_count = 0, 0
        with self._progress("Extracting", len(names), "photo") as progress:
            usable = (self._without_skipped(batch, progress) for batch in outcomes)
            for photos, count in self._writer.write(write_photos, usable, cache):
                keys += (photo.key for photo in photos)
                reused_count += sum(photo.reused for photo in photos)
                feature_count += count
                progress.update(len(photos))
        if not keys:
            raise CollectionError(f"none of the photos in {options.photos} can be used")
        summary = f"{len(keys)} photos ({reused_count} reused, {self.skipped_count} skipped)"
        print(f"{summary}, {feature_count} features, {time.monotonic() - began:.2f} s")
        cache.keep_only(set(keys))
        return keys

    def match(self, photo_keys: list[str], settings: Matching) -> None:
        cache, total, began = (
            self._work.matches,
            count_pairs(len(photo_keys), settings.overlap),
            time.monotonic(),
        )
        shared = self._options.extraction.kind, settings, self._work.features, cache
        blocks = self._cluster.map(match_block, blocks_of(photo_keys, settings.overlap), *shared)
        keys, reused_count, match_count = set(), 0, 0
        with self._progress("Matching", total, "pair") as progress:
            for block, count in self._writer.write(write_matches, blocks, cache):
                keys.add(block.key)
                reused_count += block.reused * len(block.pairs)
                match_count += count
                progress.update(len(block.pairs))
        print(
            f"{total} pairs ({reused_count} reused), {match_count} matches, {time.monotonic() - began:.2f} s"
        )
        cache.keep_only(keys)

    def _without_skipped(self, batch: list[Extracted | Skipped], progress: "tqdm[Any]") -> list[Extracted]:
        for photo in batch:
            if isinstance(photo, Skipped):
                self.skip(photo)
                progress.update()
        return [photo for photo in batch if isinstance(photo, Extracted)]

    def _progress(self, action: str, total: int, unit: str) -> "tqdm[Any]":
        # A log file gets fewer updates than a terminal.
        interval = 0.1 if sys.stderr.isatty() else 10
        return tqdm(desc=action, total=total, unit=unit, mininterval=interval, disable=self._options.quiet)


def _let_children_keep_freed_memory() -> None:
    """Otherwise glibc returns each photo's buffers to the system, and mapping them again halves the rate."""
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(64 << 20))


def build_database(options: Options) -> int:
    """Returns how many photos were skipped."""
    check_camera_model(options.camera_model)
    work = Workspace(options.database, options.overwrite)
    listing = list_photos(options.photos, leave_out=work.folder)
    if others := ", ".join(f"{count} ({extension})" for extension, count in listing.other_extensions.items()):
        print(f"Files that are not taken for photos: {others}", file=sys.stderr)
    _let_children_keep_freed_memory()
    with work.claimed():
        with (
            writing_to(work.draft, options) as writer,
            connect(options.scheduler, options.workers) as cluster,
        ):
            run = _Run(options, cluster, work, writer)
            for folder in listing.unreadable:
                run.skip(folder)
            keys = run.extract(listing.names)
            if options.matching:
                run.match(keys, options.matching)
        stop_if_requested()
        work.publish_draft()
    print(f"Wrote {options.database}")
    return run.skipped_count
