"""Finds a photo's features, in COLMAP's conventions."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import gpufeat
from gpufeat._core import _DevicePhoto

from .cache import Array, key_of
from .gpu import turn_on_gpu
from .settings import Extraction

_ORB_LEVEL_STEP = 1.2
_ORB_LEVELS = 8
_LEVEL_NUMBERS = np.arange(_ORB_LEVELS + 1, dtype=np.float32)
_FOUR_FLOATS = np.dtype("V16")


class Features(NamedTuple):
    size: Array  # the photo's width and height
    keypoints: Array  # x, y, scale, radians; the first pixel's centre is at (0.5, 0.5)
    descriptors: Array

    def digest(self) -> str:
        """Equal for duplicates."""
        return key_of(self.size.tolist(), contents=[self.keypoints.tobytes(), self.descriptors.ravel().data])


@lru_cache
def _detector(settings: Extraction) -> gpufeat.ORB | gpufeat.SIFT:
    if settings.kind == "orb":
        return gpufeat.ORB.create(settings.max_features, _ORB_LEVEL_STEP, _ORB_LEVELS)
    sift = gpufeat.SIFT.create(settings.max_features, 3, settings.contrast, 10, 1.6, gpufeat.CV_8U, True)
    sift.setRootSift(True)
    sift.setMaxOrientations(2)
    sift.setLimitKind(gpufeat.SIFT_KEEP_COARSEST)
    return sift


@lru_cache
def _conversions(shape: tuple[int, ...], searched_shape: tuple[int, ...]) -> Array:
    """The offsets and the factors that turn OpenCV's x, y, diameter and degrees, for each ORB level.

    ORB multiplies a level's pixel index by the nominal scale, which misplaces the pixel's centre. SIFT does
    not, so the first level's numbers serve all of its keypoints.
    """
    size, searched = np.array(shape[::-1]), np.array(searched_shape[::-1])
    levels = []
    for scale in _ORB_LEVEL_STEP ** np.arange(_ORB_LEVELS):
        across, down = size / (scale * np.maximum(np.rint(searched / scale), 1))
        levels.append(
            [(scale / 2, scale / 2, 0, 0), (across, down, np.mean(size / searched) / 2, np.pi / 180)]
        )
    return np.array(levels, np.float32).swapaxes(0, 1).copy()


def _converted(rows: Array, is_orb: bool, conversions: Array) -> Array:
    """NumPy holds Python's lock several times longer for rows of four than for dense arrays of one shape."""
    # ORB's keypoints are in the order of their levels.
    levels = rows[:, gpufeat.KEYPOINT_OCTAVE]
    counts = np.diff(levels.searchsorted(_LEVEL_NUMBERS)) if is_orb else [len(rows)]
    offsets, factors = conversions[:, : len(counts)].repeat(counts, axis=1)
    keypoints = rows[:, :4].view(_FOUR_FLOATS).copy().view(np.float32)
    keypoints += offsets
    keypoints *= factors
    return keypoints


def _shrunk(pixels: Array, shape: tuple[int, ...]) -> Array:
    return (
        pixels
        if pixels.shape == shape
        else gpufeat.resize(pixels, shape[::-1], interpolation=gpufeat.INTER_AREA)
    )


def find_features(
    name: str, pixels: Array | _DevicePhoto, shape: tuple[int, int], mask: Array | None, settings: Extraction
) -> Features:
    is_orb, detector = settings.kind == "orb", _detector(settings)
    factor = min(settings.max_size / max(shape), 1)
    height, width = searched = tuple(max(1, round(side * factor)) for side in shape)
    with turn_on_gpu(f"find the features of {name}", width * height):
        allowed = None if mask is None else _shrunk(mask * np.uint8(255), searched)
        if isinstance(pixels, _DevicePhoto):
            rows, descriptors = pixels.detect(detector, width, height, allowed)
        else:
            rows, descriptors = detector.detectAndComputeArrays(_shrunk(pixels, searched), allowed)
    size = np.array(shape[::-1])
    if len(rows) == 0:
        return Features(size, np.empty((0, 4), np.float32), np.empty((0, 32 if is_orb else 128), np.uint8))
    keypoints = _converted(rows, is_orb, _conversions(shape, searched))
    if mask is None:
        return Features(size, keypoints, descriptors)
    # The detector has only seen a coarser mask.
    x, y = np.minimum(keypoints[:, :2].astype(int), size - 1).T
    return Features(size, keypoints[mask[y, x]], descriptors[mask[y, x]])
