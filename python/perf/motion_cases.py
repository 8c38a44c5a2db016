"""The survey's tracking, matching of pairs and geometry. Generated scenes only resemble those in C++."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import cv2
import numpy as np
from geometry_scenes import CAMERA, generated
from survey import HD, SIZES, Case, Size, moved, picture, sample

import gpufeat

_SUBPIXEL_END = cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 40, 0.001


def _swaying_frames(scene: Any) -> list[Any]:
    height, width = scene.shape
    y, x = np.ogrid[:height, :width]
    across, down = np.broadcast_arrays(1.05 * x - 0.025 * width, 1.05 * y - 0.025 * height)
    sway = 4 + 3 * np.sin(0.006 * x) * np.sin(0.008 * y) + 4 * y / height
    rows = down.astype(np.float32)
    frames = [
        cv2.remap(
            scene, (across + step * sway).astype(np.float32), rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
        )
        for step in range(5)
    ]
    return frames + frames[3:0:-1]


def _tracking(size: Size) -> Iterator[Case]:
    grey = picture(size)
    corners = gpufeat.goodFeaturesToTrack(grey, 1000, 0.001, 3)
    flow = partial(gpufeat.calcOpticalFlowPyrLK, nextPts=None)
    yield Case("lk", size, flow, [grey, moved(grey, 1, (5, 3)), corners], "nextPts status err")

    def refine(image: Any) -> Any:
        return gpufeat.cornerSubPix(image, corners.copy(), (5, 5), (-1, -1), _SUBPIXEL_END)

    yield Case("subpix", size, refine, [grey])
    tracker, frames = gpufeat.PointTracker.create(500, 0.01, 10), _swaying_frames(grey)
    times = cycle(range(len(frames)))
    yield Case("tracker", size, lambda video: tracker.track(video[next(times)]), [frames])


def _pair_stages(variant: str, images: list[Any], count: int, is_rectified: bool) -> Iterator[Case]:
    orb = gpufeat.ORB.create(count)
    features, matcher = orb.detectAndComputeAsync(images), gpufeat.BFMatcher(gpufeat.NORM_HAMMING)
    verifier, geometry = gpufeat.TwoViewVerifier.create(), gpufeat.DeviceGeometry()
    matches, tests = gpufeat.DeviceMatches(), gpufeat.MatchFilter(0.8, True)

    def match() -> int:
        return matcher.matchFeaturesAsync(features, features, [(0, 1)], matches, tests).count()

    def verify() -> Any:
        return verifier.verifyAsync(features, features, matches, geometry).download().inliers

    def match_guided() -> int:
        norm = gpufeat.NORM_HAMMING
        return verifier.matchGuidedAsync(features, features, geometry, norm, matches, tests).count()

    def match_in_windows(queries: Any, windows: Any) -> int:
        ratio = gpufeat.MatchFilter(0.8)
        return matcher.matchInWindowsAsync(queries, windows, features, matches, ratio, 1).count()

    # Each stage needs the one before it, which a filter may leave out.
    for operation, stage in ("filtered", match), ("verify", verify), ("guided", match_guided):
        stage()
        yield Case(f"{operation}-orb", variant, stage, [], form="host")
    if is_rectified:
        points, descriptors = features.downloadArrays()
        windows = np.column_stack([points[:, :2], np.full(len(points), 30, np.float32)])
        yield Case("windows-orb", variant, match_in_windows, [descriptors, windows])
        stereo = partial(orb.matchStereoAsync, features=features)
        yield Case("stereo-orb", variant, stereo, images, "disparities partners")


def _estimators(count: int) -> Iterator[Case]:
    effort: dict[str, Any] = {"method": gpufeat.RANSAC, "maxIters": 10000}
    sure: dict[str, Any] = effort | {"confidence": 0.999}
    fits: list[tuple[str, Callable[..., Any], dict[str, Any]]] = [
        ("homography", partial(gpufeat.findHomography, **sure), {"on_plane": 1}),
        ("affine", partial(gpufeat.estimateAffine2D, **sure), {"on_plane": 1, "tilt": 0}),
        ("similarity", partial(gpufeat.estimateAffinePartial2D, **sure), {"on_plane": 1, "tilt": 0}),
        ("fundamental", partial(gpufeat.findFundamentalMat, ransacReprojThreshold=1.5, **sure), {}),
        ("essential", partial(gpufeat.findEssentialMat, cameraMatrix=CAMERA, threshold=1.5, **effort), {}),
    ]
    for model, fit, kind in fits:
        points = generated(0, count, 0.7, **kind).points
        yield Case(model, f"points/{count}", fit, [side.astype(np.float32) for side in points])
    scene = generated(0, count, 0.7)
    camera: dict[str, Any] = {"cameraMatrix": CAMERA, "distCoeffs": None}
    locate = partial(
        gpufeat.solvePnPRansac, **camera, iterationsCount=10000, reprojectionError=3, confidence=0.999
    )
    yield Case("pnp", f"points/{count}", locate, [np.float32(scene.places), np.float32(scene.points[1])])


def _pose_recovery(count: int) -> Case:
    points = [side.astype(np.float32) for side in generated(0, count, 1).points]
    essential = gpufeat.findEssentialMat(points[0], points[1], CAMERA)[0]
    recover = partial(gpufeat.recoverPose, essential, cameraMatrix=CAMERA)
    return Case("recover-pose", f"points/{count}", recover, points)


def _verification(count: int) -> Case:
    points = [side.astype(np.float32) for seed in range(count) for side in generated(seed, 300, 0.7).points]
    verify = partial(
        gpufeat.TwoViewVerifier.create().verify,
        pairs=[(2 * pair, 2 * pair + 1) for pair in range(count)],
        matches=[np.arange(300, dtype=np.int32).repeat(2).reshape(-1, 2)] * count,
        cameras=np.array([[*HD, 1000, 1000, 960, 540]], float),
    )
    return Case("verify", f"batch/of-{count}", verify, [points], items=count)


def motion_cases() -> Iterator[Case]:
    for size in SIZES:
        yield from _tracking(size)
    shifted = [picture(HD), moved(picture(HD), 0, (-11.3, 0))]
    for count in 200, 20000:
        yield from _pair_stages(f"features/{count}", shifted, count, True)
    yield from _pair_stages("scene/street", [sample("leuvenA.jpg"), sample("leuvenB.jpg")], 5000, False)
    for count in 100, 10000:
        yield from _estimators(count)
    yield from map(_pose_recovery, (30, 30000))
    yield from map(_verification, (1, 100))
