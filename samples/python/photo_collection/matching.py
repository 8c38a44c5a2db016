"""Divides the pairs of photos into blocks, and as a worker's task matches one."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import gpufeat

from .cache import Array, Cache, key_of
from .gpu import MATCHING_LOAD, turn_on_gpu
from .settings import Matching

# A block's photos go to the GPU once for all of its pairs.
_BLOCK_SIDE = 16
# COLMAP's limit of 0.7 radians between SIFT descriptors of length 512; and a quarter of ORB's bits.
_NORMS_AND_LIMITS = {
    "sift": (gpufeat.NORM_L2, 2 * 512 * math.sin(0.7 / 2)),
    "orb": (gpufeat.NORM_HAMMING, 64),
}

Pair = tuple[int, int]


class Block(NamedTuple):
    pairs: list[Pair]  # positions among the photos, the lower one first
    features: dict[int, str]  # the cache keys of those photos


class Matched(NamedTuple):
    pairs: list[Pair]
    key: str
    reused: bool


def count_pairs(photo_count: int, overlap: int | None) -> int:
    return sum(photo_count - gap for gap in range(1, min(overlap or photo_count, photo_count - 1) + 1))


def blocks_of(keys: Sequence[str], overlap: int | None) -> Iterator[Block]:
    count = len(keys)
    reach = overlap or count
    for top in range(0, count, _BLOCK_SIDE):
        rows = range(top, min(top + _BLOCK_SIDE, count))
        for left in range(top, min(rows.stop + reach, count), _BLOCK_SIDE):
            columns = range(left, min(left + _BLOCK_SIDE, count))
            if pairs := [(i, j) for i in rows for j in columns if 0 < j - i <= reach]:
                yield Block(pairs, {i: keys[i] for pair in pairs for i in pair})


def _match(block: Block, kind: str, ratio: float, features: Cache) -> list[Array]:
    """Returns how many matches each pair has, and all of them as rows of two keypoint indices."""
    # A batch takes the memory of its largest image for each, so a side lists only its own.
    sides = [sorted({pair[side] for pair in block.pairs}) for side in (0, 1)]
    pairs = [(sides[0].index(i), sides[1].index(j)) for i, j in block.pairs]
    norm, limit = _NORMS_AND_LIMITS[kind]
    tests = gpufeat.MatchFilter(ratio, True, limit)
    with turn_on_gpu("match photos", MATCHING_LOAD):
        # Only now, so that waiting threads hold no descriptors.
        descriptors = {i: features.load(key)[-1] for i, key in block.features.items()}
        queries, trains = ([descriptors[i] for i in side] for side in sides)
        found, _ = gpufeat.BFMatcher(norm).matchFilteredBatchArrays(queries, trains, pairs, tests)
    return [np.array([len(rows) for rows in found]), np.concatenate(found)[:, :2].astype(np.uint32)]


def match_block(block: Block, kind: str, settings: Matching, features: Cache, matches: Cache) -> Matched:
    key = key_of(
        "both ways", settings.ratio, [(block.features[i], block.features[j]) for i, j in block.pairs]
    )
    reused = matches.find(key) is not None
    if not reused:
        matches.save(key, _match(block, kind, settings.ratio, features))
    return Matched(block.pairs, key, reused)


def load_matches(matched: Matched, cache: Cache) -> Iterator[tuple[Pair, Array]]:
    counts, rows = cache.load(matched.key)
    return zip(matched.pairs, np.split(rows, np.cumsum(counts)[:-1]), strict=False)
