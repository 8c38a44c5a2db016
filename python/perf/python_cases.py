"""The calls of the C++ benchmark's survey, on the same inputs and under the same names, and a few more."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import cv2
import numpy as np

import gpufeat

Size = tuple[int, int]
SIZES = [(320, 240), (1920, 1080), (3840, 2160)]
_PHOTOGRAPHS = (
    "aero1.jpg board.jpg leuvenB.jpg stuff.jpg graf3.png aero3.jpg basketball1.png aloeR.jpg left01.jpg"
)


class Case(NamedTuple):
    operation: str
    size: Size
    function: Callable[..., Any]
    inputs: list[Any]
    outputs: str = ""  # the names of its last results, if they are arrays
    form: str = "blocking"  # or "enqueued", for device arrays, or "host", for NumPy's


def _sample(name: str, flags: int) -> Any:
    folder = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
    return cv2.imread(f"{folder}/{name}", flags)


@cache
def _picture(size: Size, flags: int = cv2.IMREAD_GRAYSCALE) -> Any:
    """As in perf/pictures.cpp."""
    tiles = [_sample(name, flags)[:360, :640] for name in _PHOTOGRAPHS.split()]
    part = np.vstack([np.hstack(tiles[i : i + 3]) for i in (0, 3, 6)])[: size[1], : size[0]]
    return cv2.copyMakeBorder(part, 0, size[1] - len(part), 0, size[0] - part.shape[1], cv2.BORDER_REFLECT)


def _noise(*shape: int) -> Any:
    return np.random.default_rng(1).random(shape, np.float32)


def _detectors(size: Size) -> Iterator[Case]:
    grey, orb = _picture(size), gpufeat.ORB.create(2000)
    for name, detector in ("orb", orb), ("sift", gpufeat.SIFT.create()):
        enqueue = partial(detector.detectAndComputeAsync, features=gpufeat.DeviceFeatures())
        yield Case(name, size, enqueue, [grey], form="enqueued")
        yield Case(name, size, partial(detector.detectAndCompute, mask=None), [grey], form="host")
    fast, good = gpufeat.FastFeatureDetector.create(20), gpufeat.GFTTDetector.create(2000, 0.01, 10)
    for name, finder, capacity in ("fast", fast, grey.size // 4), ("gftt", good, 0):
        enqueue = partial(finder.detectAsync, features=gpufeat.DeviceFeatures(capacity))
        yield Case(name, size, enqueue, [grey], form="enqueued")
        yield Case(name, size, finder.detect, [grey], form="host")
    yield Case("orb-arrays", size, orb.detectAndComputeArrays, [grey], "keypoints descriptors")
    yield Case("orb-compute", size, partial(orb.compute, keypoints=orb.detect(grey)), [grey], "descriptors")
    corners = partial(gpufeat.goodFeaturesToTrack, maxCorners=2000, qualityLevel=0.01, minDistance=10)
    yield Case("gftt-arrays", size, corners, [grey], "corners")
    yield Case("fast-arrays", size, fast.detectArrays, [grey], "keypoints")
    yield Case(
        "sift-arrays", size, gpufeat.SIFT.create().detectAndComputeArrays, [grey], "keypoints descriptors"
    )


def _maps(size: Size) -> Iterator[Case]:
    grey, floats = _picture(size), np.float32(_picture(size))
    colour = cv2.cvtColor(_picture(size, cv2.IMREAD_COLOR), cv2.COLOR_BGR2BGRA)
    spectrum = _noise(*grey.shape, 2)
    q = np.array([[1, 0, 0, -1917.3], [0, 1, 0, -1082.6], [0, 0, 0, 2800], [0, 0, 1 / 0.12, 1.7 / 0.12]])
    scores, moments = (
        gpufeat.TemplateMatcher.create(cv2.TM_CCOEFF_NORMED),
        gpufeat.STAT_MEAN | gpufeat.STAT_STDDEV,
    )
    calls: list[tuple[str, Callable[..., Any], list[Any], str]] = [
        ("integral", gpufeat.integral, [grey], "sum"),
        ("integral-squares", gpufeat.integral2, [grey], "sum sqsum"),
        ("column-sum", partial(gpufeat.columnSum, sdepth=cv2.CV_32S), [grey], "sum"),
        ("mul-spectrums", partial(gpufeat.mulSpectrums, flags=0, conjB=True), [spectrum] * 2, "c"),
        ("abs-sum", partial(gpufeat.statistics, which=gpufeat.STAT_ABS_SUM), [grey], "dst"),
        ("mean-stddev", partial(gpufeat.statistics, which=moments), [grey], "dst"),
        ("convolve", partial(gpufeat.convolve, ccorr=True), [floats, _noise(31, 31)], "result"),
        ("ccoeff-normed", scores.match, [grey, grey[60:108, 100:148].copy()], "result"),
        ("harris", partial(gpufeat.cornerHarris, blockSize=3, ksize=3, k=0.04), [grey], "dst"),
        ("min-eigen", partial(gpufeat.cornerMinEigenVal, blockSize=3), [grey], "dst"),
        ("gradient-products", gpufeat.CornerResponse.create().gradientProducts, [grey], "xx xy yy"),
        ("color-disp", partial(gpufeat.drawColorDisp, ndisp=256), [grey], "dst_disp"),
        ("reproject", partial(gpufeat.reprojectImageTo3D, Q=q), [0.97 * floats], "_3dImage"),
        ("mean-shift", partial(gpufeat.meanShiftFiltering, sp=7, sr=15), [colour], "dst"),
        ("segmentation", gpufeat.MeanShift.create(7, 15, 30).segment, [colour], "dst labels"),
    ]
    for name, function, inputs, outputs in calls:
        yield Case(name, size, function, inputs, outputs)


def _warps(size: Size) -> Iterator[Case]:
    focal = 0.85 * size[0]
    yaw, pitch, roll = (cv2.Rodrigues(turn)[0] for turn in np.diag([0.05, 0.2, 0.02])[[1, 0, 2]])
    camera: dict[str, Any] = {
        "K": np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]], np.float32),
        "R": np.float32(yaw @ pitch @ roll),
    }
    region = gpufeat.Warper.create(gpufeat.WARPER_SPHERICAL, focal).warpRoi(size, **camera)
    warper = gpufeat.Warper.create(
        gpufeat.WARPER_SPHERICAL, focal * np.sqrt(np.prod(size) / np.prod(region[2:]))
    )
    warp = partial(warper.warp, **camera, interp_mode=cv2.INTER_LINEAR, border_mode=cv2.BORDER_REFLECT)
    yield Case("warp", size, warp, [_picture(size, cv2.IMREAD_COLOR)], "dst")
    yield Case("maps", size, partial(warper.buildMaps, size, **camera), [], "xmap ymap")


def _searches(size: Size) -> Iterator[Case]:
    """The C++ scenes have the same part as often, but in other places and at other angles."""
    board = _sample("board.jpg", cv2.IMREAD_GRAYSCALE)[130:330, 230:430]
    part, scene = cv2.resize(board, (96, 96), interpolation=cv2.INTER_AREA), _picture(size).copy()
    for x, y in [(x, y) for y in range(0, size[1] - 143, 144) for x in range(0, size[0] - 143, 144)][:12]:
        scene[y + 24 : y + 120, x + 24 : x + 120] = part
    for name, angle in ("search-upright", 0), ("search-circle", 180):
        finder = gpufeat.TemplateSearch.create()
        finder.setAngleRange(-angle, angle)
        yield Case(name, size, finder.search, [scene, part])


def _neighbours(rows: int) -> Iterator[Case]:
    for name, norm, sets in [
        ("knn-hamming", cv2.NORM_HAMMING, (256 * _noise(2, rows, 32)).astype(np.uint8)),
        ("knn-sift", cv2.NORM_L2, np.floor(256 * _noise(2, rows, 128))),
    ]:
        matcher, size = gpufeat.BFMatcher(norm), (rows, rows)
        yield Case(name, size, partial(matcher.knnMatchAsync, k=2), [*sets], "indices distances", "enqueued")
        yield Case(name, size, partial(matcher.knnMatch, k=2), [*sets], form="host")
        yield Case(
            f"{name}-arrays", size, partial(matcher.knnMatchAsync, k=2), [*sets], "indices distances", "host"
        )
        yield Case(name.replace("knn", "filtered"), size, matcher.matchFiltered, [*sets])
        yield Case(name.replace("knn", "radius"), size, partial(matcher.radiusMatch, maxDistance=90), [*sets])


def _residuals(side: int) -> Case:
    spectra = np.random.default_rng(1).standard_normal((2, side, side // 2 + 1, 2), np.float32)
    count = partial(gpufeat.countResiduals, variances=np.full((1, side // 2 + 1), 2.0))
    return Case("residuals", (side, side), count, [*spectra], "counts")


def all_cases() -> Iterator[Case]:
    for size in SIZES:
        for family in _detectors, _maps, _warps, _searches:
            yield from family(size)
    for rows in 300, 10000:
        yield from _neighbours(rows)
    yield from map(_residuals, (256, 2048))
