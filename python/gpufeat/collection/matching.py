"""Divides pairs of photos into blocks, and as a worker's task matches and verifies one."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pycolmap

import gpufeat
from gpufeat._core import _ResidentFeatures

from .cache import Array, Cache, key_of
from .detection import Features
from .gpu import MATCHING_LOAD, turn_on_gpu
from .residents import Resident, pair_matcher, resident

# A block's pairs share photos, in case the GPU cannot keep all of them.
BLOCK_ROWS = 16
_MOST_PAIRS_IN_A_BLOCK = 256
_MOST_PHOTOS_IN_A_BLOCK = 128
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
    identity: str  # changes with all that its pairs depend on

    @staticmethod
    def of(name: str, key: str, digest: str, camera: pycolmap.Camera) -> "Photo":
        lens = int(camera.model), camera.has_prior_focal_length, camera.params.tolist()
        return Photo(name, key, digest, camera, key_of(digest, lens))


class Block(NamedTuple):
    pairs: list[Pair]
    photos: dict[int, Photo]
    given: list[Array] | None  # each pair's matches, if they only need verifying


class Matched(NamedTuple):
    pairs: list[Pair]
    key: str
    reused: bool


class Results(NamedTuple):
    numbers: Array  # for each pair: of its matches and of its inliers, and its kind
    matches: Array  # of one pair after another
    inliers: Array
    models: Array  # for each pair: F, E and H, with zeros for one that was not found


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


def _positions_in(block: Block) -> Array:
    return np.searchsorted(list(block.photos), block.pairs).astype(np.int32)


def _upload(photo: Photo, cache: Cache) -> Resident:
    features = Features(*cache.load(photo.key))
    camera, points = _as_pinhole(photo.camera, features.keypoints)
    return Resident(_ResidentFeatures(points, features.descriptors), camera)


def _match_and_verify(block: Block, kind: str, ratio: float, cache: Cache) -> Results:
    photos = [resident(photo.identity, partial(_upload, photo, cache)) for photo in block.photos.values()]
    features, cameras = map(list, zip(*photos, strict=True))
    norm, limit = _NORMS_AND_LIMITS[kind]
    with pair_matcher() as matcher:
        tests = gpufeat.MatchFilter(ratio, True, limit)
        return Results(*matcher.run(features, _positions_in(block), cameras, norm, tests))


def _verify(block: Block, matches: list[Array], cache: Cache) -> Results:
    cameras, points = zip(
        *(
            _as_pinhole(photo.camera, Features(*cache.load(photo.key)).keypoints)
            for photo in block.photos.values()
        ),
        strict=True,
    )
    found = gpufeat.TwoViewVerifier().verify(points, _positions_in(block), matches, cameras)
    inliers, absent = [pair.inliers for pair in found], np.zeros((3, 3))
    return Results(
        np.array([list(map(len, matches)), list(map(len, inliers)), [pair.kind for pair in found]]).T,
        np.concatenate(matches).astype(np.int32),
        np.concatenate(inliers).astype(np.int32),
        np.array(
            [[absent if model is None else model for model in (pair.F, pair.E, pair.H)] for pair in found]
        ),
    )


def match_block(block: Block, kind: str, ratio: float, features: Cache, matches: Cache) -> Matched:
    """The block's photos must be in the order of their ids."""
    identities = [photo.identity for photo in block.photos.values()]
    key = key_of(ratio, block.pairs, identities, contents=[rows.tobytes() for rows in block.given or ()])
    reused = matches.find(key) is not None
    if not reused:
        with turn_on_gpu("match photos", MATCHING_LOAD):
            results = (
                _verify(block, block.given, features)
                if block.given
                else _match_and_verify(block, kind, ratio, features)
            )
        matches.save(key, results)
    return Matched(block.pairs, key, reused)
