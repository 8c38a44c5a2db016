"""Divides pairs of photos into blocks, and as a worker's task matches and verifies one."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pycolmap

import gpufeat

from .cache import Array, Cache, key_of
from .detection import Features
from .gpu import MATCHING_LOAD, turn_on_gpu

# A block's photos go to the GPU once for all of its pairs.
BLOCK_ROWS = 16
_MOST_PAIRS_IN_A_BLOCK = 256
_MOST_PHOTOS_IN_A_BLOCK = 64
# COLMAP's limit of 0.7 radians between SIFT descriptors of length 512; and a quarter of ORB's bits.
_NORMS_AND_LIMITS = {
    "sift": (gpufeat.NORM_L2, 2 * 512 * math.sin(0.7 / 2)),
    "orb": (gpufeat.NORM_HAMMING, 64),
}

Pair = tuple[int, int]  # image ids, the lower one first


class Photo(NamedTuple):
    name: str
    key: str  # of its features in the cache
    digest: str
    camera: pycolmap.Camera


class Block(NamedTuple):
    pairs: list[Pair]
    photos: dict[int, Photo]
    given: dict[Pair, Array]  # matches that only need verifying


class Matched(NamedTuple):
    pairs: list[Pair]
    key: str
    reused: bool


class PairResult(NamedTuple):
    matches: Array
    inliers: Array
    kind: int
    models: Array  # F, E and H, with zeros for one that was not found


def in_block_order(pairs: Iterable[Pair]) -> list[Pair]:
    """Each pair once, with neighbours that share photos."""
    distinct = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
    return sorted(distinct, key=lambda pair: (pair[0] // BLOCK_ROWS, pair[1], pair[0]))


def in_blocks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    block: list[Pair] = []
    photos: set[int] = set()
    for pair in pairs:
        if len(block) == _MOST_PAIRS_IN_A_BLOCK or len(photos) >= _MOST_PHOTOS_IN_A_BLOCK:
            yield block
            block, photos = [], set()
        block.append(pair)
        photos.update(pair)
    if block:
        yield block


def _match(pairs: list[Pair], features: dict[int, Features], kind: str, ratio: float) -> dict[Pair, Array]:
    if not pairs:
        return {}
    # A batch takes the memory of its largest image for each, so a side lists only its own.
    sides = [sorted({pair[side] for pair in pairs}) for side in (0, 1)]
    positions = [(sides[0].index(i), sides[1].index(j)) for i, j in pairs]
    queries, trains = ([features[i].descriptors for i in side] for side in sides)
    norm, limit = _NORMS_AND_LIMITS[kind]
    tests = gpufeat.MatchFilter(ratio, True, limit)
    found, _ = gpufeat.BFMatcher(norm).matchFilteredBatchArrays(queries, trains, positions, tests)
    return {pair: rows[:, :2] for pair, rows in zip(pairs, found, strict=True)}


def _as_pinhole(camera: pycolmap.Camera, keypoints: Array) -> tuple[list[float], Array]:
    """The verifier's row for a camera without distortion, and the points that it would see."""
    points = keypoints[:, :2]
    if not (camera.has_prior_focal_length and camera.is_perspective()):
        return [camera.width, camera.height, 0, 0, 0, 0], points
    focals, centre = (
        (camera.focal_length_x, camera.focal_length_y),
        (camera.principal_point_x, camera.principal_point_y),
    )
    if len(points) > 0 and (camera.is_perspective_fisheye() or not camera.is_undistorted()):
        points = np.asarray(camera.cam_from_img(points.astype(float))) * focals + centre
    return [camera.width, camera.height, *focals, *centre], points


def _match_and_verify(block: Block, kind: str, ratio: float, cache: Cache) -> list[Array]:
    with turn_on_gpu("match photos", MATCHING_LOAD):
        # Only now, so that waiting threads hold no descriptors.
        features = {i: Features(*cache.load(photo.key)) for i, photo in block.photos.items()}
        found = block.given | _match(
            [pair for pair in block.pairs if pair not in block.given], features, kind, ratio
        )
        matches = [found[pair] for pair in block.pairs]
        cameras, points = zip(
            *(_as_pinhole(block.photos[i].camera, features[i].keypoints) for i in features), strict=True
        )
        places = {image: place for place, image in enumerate(features)}
        geometries = gpufeat.TwoViewVerifier().verify(
            points, [(places[i], places[j]) for i, j in block.pairs], matches, cameras
        )
    inliers, absent = [pair.inliers for pair in geometries], np.zeros((3, 3))
    return [
        np.array(
            [
                (len(rows), len(pair.inliers), pair.kind)
                for rows, pair in zip(matches, geometries, strict=True)
            ]
        ),
        *(np.concatenate(lists).astype(np.uint32) for lists in (matches, inliers)),
        np.array(
            [
                [absent if model is None else model for model in (pair.F, pair.E, pair.H)]
                for pair in geometries
            ]
        ),
    ]


def match_block(block: Block, kind: str, ratio: float, features: Cache, matches: Cache) -> Matched:
    photos = [
        (
            i,
            photo.digest,
            int(photo.camera.model),
            photo.camera.has_prior_focal_length,
            photo.camera.params.tolist(),
        )
        for i, photo in block.photos.items()
    ]
    key = key_of(
        ratio,
        block.pairs,
        photos,
        list(block.given),
        contents=[rows.tobytes() for rows in block.given.values()],
    )
    reused = matches.find(key) is not None
    if not reused:
        matches.save(key, _match_and_verify(block, kind, ratio, features))
    return Matched(block.pairs, key, reused)


def load_results(matched: Matched, cache: Cache) -> Iterator[tuple[Pair, PairResult]]:
    numbers, *lists, models = cache.load(matched.key)
    matches, inliers = (np.split(lists[i], np.cumsum(numbers[:-1, i])) for i in (0, 1))
    return zip(matched.pairs, map(PairResult, matches, inliers, numbers[:, 2].tolist(), models), strict=True)
