"""The calls of the C++ benchmark's survey, on the same inputs and under the same names, and a few more."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np
from motion_cases import motion_cases
from stitching_cases import stitching_cases
from survey import HD, SIZES, Case, Size, camera_matrix, moved, picture, rotation, sample

import gpufeat


def _noise(*shape: int) -> Any:
    return np.random.default_rng(1).random(shape, np.float32)


def _detectors(size: Size) -> Iterator[Case]:
    grey, orb = picture(size), gpufeat.ORB.create(2000)
    spread = gpufeat.ORB.create(2000)
    spread.setSpreadEvenly(True)
    for name, detector in ("orb", orb), ("orb-spread", spread), ("sift", gpufeat.SIFT.create()):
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
    grey, floats = picture(size), np.float32(picture(size))
    colour = cv2.cvtColor(picture(size, cv2.IMREAD_COLOR), cv2.COLOR_BGR2BGRA)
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
    camera: dict[str, Any] = {"K": camera_matrix(size, focal), "R": rotation(0.2, 0.05, 0.02)}
    region = gpufeat.Warper.create(gpufeat.WARPER_SPHERICAL, focal).warpRoi(size, **camera)
    warper = gpufeat.Warper.create(
        gpufeat.WARPER_SPHERICAL, focal * np.sqrt(np.prod(size) / np.prod(region[2:]))
    )
    warp = partial(warper.warp, **camera, interp_mode=cv2.INTER_LINEAR, border_mode=cv2.BORDER_REFLECT)
    yield Case("warp", size, warp, [picture(size, cv2.IMREAD_COLOR)], "dst")
    yield Case("maps", size, partial(warper.buildMaps, size, **camera), [], "xmap ymap")


def _image_warps(size: Size) -> Iterator[Case]:
    colour = picture(size, cv2.IMREAD_COLOR)
    turn = np.array([[0.9994, 0.0349, -13.2], [-0.0349, 0.9994, 36.9], [1e-5, -2e-5, 1]])
    yield Case("warp-affine", size, partial(gpufeat.warpAffine, M=turn[:2], dsize=size), [colour], "dst")
    if size == HD:
        warp = partial(gpufeat.warpPerspective, M=turn, dsize=size)
        yield Case("warp-perspective", "type/8UC3", warp, [colour], "dst")
    yield Case("resize", size, partial(gpufeat.resize, dsize=None, fx=0.6, fy=0.6), [colour], "dst")
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) - side / 2 for side in size))
    stretch = 1.05 - 0.2 * (x * x + y * y) / (x[0, 0] ** 2 + y[0, 0] ** 2)
    maps = [x * stretch + size[0] / 2, y * stretch + size[1] / 2]
    remap = partial(gpufeat.remap, interpolation=cv2.INTER_LINEAR)
    yield Case("remap", size, remap, [picture(size), *maps], "dst")


def _transforms(size: Size) -> Iterator[Case]:
    floats = np.float32(picture(size))
    yield Case("dft", size, gpufeat.dft, [floats], "dst")
    shifted = [floats, moved(floats, 0, (7.25, -3.5))]
    yield Case("phase-correlate", size, gpufeat.calcPhaseCorrelation, shifted, "dst")


def _searches(size: Size) -> Iterator[Case]:
    """The C++ scenes have the same part as often, but in other places and at other angles."""
    board = sample("board.jpg")[130:330, 230:430]
    part, scene = cv2.resize(board, (96, 96), interpolation=cv2.INTER_AREA), picture(size).copy()
    for x, y in [(x, y) for y in range(0, size[1] - 143, 144) for x in range(0, size[0] - 143, 144)][:12]:
        scene[y + 24 : y + 120, x + 24 : x + 120] = part
    for name, angle in ("search-upright", 0), ("search-circle", 180):
        finder = gpufeat.TemplateSearch.create()
        finder.setAngleRange(-angle, angle)
        yield Case(name, size, finder.search, [scene, part])
    by_edges = gpufeat.TemplateSearch.create()
    by_edges.setAngleRange(-180, 180)
    by_edges.setMethod(gpufeat.TM_GRADIENT_DIRECTION)
    search = partial(by_edges.searchModels, models=[gpufeat.TemplateModel.create(part)])
    yield Case("search-board-edges", size, search, [scene])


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
        for family in _detectors, _maps, _warps, _image_warps, _transforms, _searches:
            yield from family(size)
    for rows in 300, 10000:
        yield from _neighbours(rows)
    yield from map(_residuals, (256, 2048))
    yield from motion_cases()
    yield from stitching_cases()
