"""Finds a photo's features, in COLMAP's conventions."""

from functools import lru_cache
from typing import NamedTuple, Union

import cv2
import numpy as np

from .cache import Array
from .gpu import turn_on_gpu
from .settings import Extraction

_ORB_LEVEL_STEP = 1.2


class Features(NamedTuple):
    size: Array  # the photo's width and height
    keypoints: Array  # x, y, scale, radians; the first pixel's centre is at (0.5, 0.5)
    descriptors: Array


@lru_cache
def _detector(settings: Extraction) -> Union[cv2.gpufeat.ORB, cv2.gpufeat.SIFT]:
    if settings.kind == "orb":
        return cv2.gpufeat.ORB.create(settings.max_features, _ORB_LEVEL_STEP)
    sift = cv2.gpufeat.SIFT.create(settings.max_features, 3, settings.contrast, 10, 1.6, cv2.CV_8U, True)
    sift.setRootSift(True)
    sift.setNOctaves(4)
    sift.setMaxOrientations(2)
    sift.setLimitKind(cv2.gpufeat.SIFT_KEEP_COARSEST)
    return sift


def _centre_orb(rows: Array, size: Array) -> None:
    """ORB multiplies a level's pixel index by the nominal scale, which misplaces the pixel's centre."""
    scale = _ORB_LEVEL_STEP ** rows[:, [cv2.gpufeat.KEYPOINT_OCTAVE]]
    rows[:, :2] = (rows[:, :2] / scale + 0.5) * (size / np.rint(size / scale)) - 0.5


def _size_of(pixels: Array) -> Array:
    return np.array(pixels.shape[::-1])


def _shrunk(pixels: Array, longest_side: int) -> Array:
    factor = longest_side / max(pixels.shape)
    if factor >= 1:
        return pixels
    size = [max(1, round(side * factor)) for side in _size_of(pixels)]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def find_features(name: str, pixels: Array, settings: Extraction) -> Features:
    is_orb = settings.kind == "orb"
    searched = _shrunk(pixels, settings.max_size)
    with turn_on_gpu(f"find the features of {name}", searched.size):
        rows, descriptors = _detector(settings).detectAndComputeArrays(searched)
    size = _size_of(pixels)
    if rows is None or len(rows) == 0:
        return Features(size, np.empty((0, 4), np.float32), np.empty((0, 32 if is_orb else 128), np.uint8))
    if is_orb:
        _centre_orb(rows, _size_of(searched))
    across, down = size / _size_of(searched)
    # OpenCV has x, y, a diameter and degrees.
    offsets = np.array([0.5, 0.5, 0, 0], np.float32)
    factors = np.array([across, down, (across + down) / 4, np.pi / 180], np.float32)
    return Features(size, (rows[:, :4] + offsets) * factors, descriptors)
