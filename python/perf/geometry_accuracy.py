"""Judges the robust estimators against the truth, beside PoseLib, OpenCV and COLMAP. It prints Markdown."""

import argparse
import itertools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import geometry_scenes as scenes
import numpy as np
import poselib
import pycolmap
from geometry_scenes import Pair, generated

import gpufeat

TRIALS, CONFIDENCE = 10000, 0.9999
EPIPOLAR_PIXELS, OTHER_PIXELS = 1.5, 3.0
POSELIB = {
    "max_epipolar_error": EPIPOLAR_PIXELS,
    "max_reproj_error": OTHER_PIXELS,
    "max_iterations": TRIALS,
    "success_prob": CONFIDENCE,
}
DRAWS = range(300)
ORDERS = range(4)
Sets = dict[str, list[Pair]]


def _pinhole(pair: Pair, side: int) -> dict[str, Any]:
    k, (width, height) = pair.cameras[side], pair.sizes[side]
    return {"model": "PINHOLE", "width": width, "height": height, "params": [k[0, 0], k[1, 1], *k[:2, 2]]}


def _angle(cosine: float) -> float:
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _pose_error(pair: Pair, rotation: Any, translation: Any) -> float:
    """The larger of the angles by which the rotation and the translation's direction are wrong."""
    true, found = pair.motion[:3, 3], np.ravel(translation)
    cosine = true @ found / (np.linalg.norm(true) * np.linalg.norm(found) + 1e-300)
    return max(_angle((np.trace(pair.motion[:3, :3].T @ rotation) - 1) / 2), _angle(cosine))


def _essential_error(pair: Pair, essential: Any, mask: Any) -> float:
    if essential is None or not np.any(mask):
        return 180
    first, second = (points[np.ravel(mask) != 0] for points in pair.points)
    pose = cv2.recoverPose(essential[:3], first, second, pair.cameras[0], distanceThresh=1e9)
    return _pose_error(pair, pose[1], pose[2])


def essential(library: Any, pair: Pair) -> float:
    if library is poselib:
        pose, _ = poselib.estimate_relative_pose(*pair.points, _pinhole(pair, 0), _pinhole(pair, 1), POSELIB)
        return _pose_error(pair, pose.R, pose.t)
    settings = cv2.USAC_MAGSAC, CONFIDENCE, EPIPOLAR_PIXELS, TRIALS
    return _essential_error(pair, *library.findEssentialMat(*pair.points, pair.cameras[0], *settings))


def fundamental(library: Any, pair: Pair) -> float:
    if library is poselib:
        matrix, found = poselib.estimate_fundamental(*pair.points, POSELIB)
        mask = found["inliers"]
    else:
        settings = cv2.USAC_MAGSAC, EPIPOLAR_PIXELS, CONFIDENCE, TRIALS
        matrix, mask = library.findFundamentalMat(*pair.points, *settings)
    return (
        180 if matrix is None else _essential_error(pair, pair.cameras[1].T @ matrix @ pair.cameras[0], mask)
    )


def pnp(library: Any, pair: Pair) -> float:
    if library is poselib:
        pose, _ = poselib.estimate_absolute_pose(pair.points[1], pair.places, _pinhole(pair, 1), POSELIB)
        return _pose_error(pair, pose.R, pose.t)
    settings = {"iterationsCount": TRIALS, "reprojectionError": OTHER_PIXELS, "confidence": CONFIDENCE}
    _, axis, shift, _ = library.solvePnPRansac(pair.places, pair.points[1], pair.cameras[1], None, **settings)
    return _pose_error(pair, cv2.Rodrigues(axis)[0], shift)


def homography(library: Any, pair: Pair) -> float:
    """The mean distance between where the found and the true homography take the image's corners."""
    if library is poselib:
        matrix, _ = poselib.estimate_homography(*pair.points, POSELIB)
    else:
        matrix, _ = library.findHomography(
            *pair.points, cv2.USAC_MAGSAC, OTHER_PIXELS, None, TRIALS, CONFIDENCE
        )
    corners = np.array([[[0.0, 0], [1, 0], [1, 1], [0, 1]]]) * pair.sizes[0]
    misses = cv2.perspectiveTransform(corners, matrix) - cv2.perspectiveTransform(corners, pair.homography)
    return float(np.linalg.norm(misses, axis=2).mean())


def areas(errors: Any) -> str:
    """Under the curve of the share of errors below an angle, up to 5° and 10°."""
    return " / ".join(f"{100 * np.maximum(1 - errors / limit, 0).mean():.2f}" for limit in (5, 10))


def compare(
    title: str, error: Callable[[Any, Pair], float], sets: Sets, summary: Callable[[Any], str] = areas
) -> None:
    print(f"\n| {title} | Runs | gpufeat | PoseLib | OpenCV |\n|---|---|---|---|---|")
    for name, pairs in sets.items():
        cells = [summary(np.array([error(one, pair) for pair in pairs])) for one in (gpufeat, poselib, cv2)]
        print(f"| {name} | {len(pairs)} | {' | '.join(cells)} |", flush=True)


def true_matches(pair: Pair) -> Any:
    """Those within 4 pixels of the true epipolar geometry, by Sampson's error."""
    cross = np.cross(np.eye(3), pair.motion[:3, 3])
    matrix = np.linalg.inv(pair.cameras[1]).T @ cross @ pair.motion[:3, :3] @ np.linalg.inv(pair.cameras[0])
    first, second = (np.column_stack([points, np.ones(len(points))]) for points in pair.points)
    lines = np.hstack([(first @ matrix.T)[:, :2], (second @ matrix)[:, :2]])
    return (first @ matrix.T * second).sum(1) ** 2 <= 16 * (lines**2).sum(1)


def _identity(pair: Pair) -> Any:
    return np.repeat(np.arange(len(pair.points[0]), dtype=np.uint32)[:, None], 2, axis=1)


def our_kinds(pairs: list[Pair]) -> list[int]:
    points = [side for pair in pairs for side in pair.points]
    cameras = [[*pair.sizes[side], *_pinhole(pair, side)["params"]] for pair in pairs for side in (0, 1)]
    images = [(2 * i, 2 * i + 1) for i in range(len(pairs))]
    matches = [_identity(pair).astype(np.int32) for pair in pairs]
    return [found.kind for found in gpufeat.TwoViewVerifier().verify(points, images, matches, cameras)]


def colmap_kind(pair: Pair, seed: int) -> int:
    first, second = (pycolmap.Camera(**_pinhole(pair, side), has_prior_focal_length=True) for side in (0, 1))
    options = pycolmap.TwoViewGeometryOptions()
    options.ransac.random_seed = seed
    found = pycolmap.estimate_two_view_geometry(
        first, pair.points[0], second, pair.points[1], _identity(pair), options
    )
    return (
        int(found.config) if len(found.inlier_matches) >= options.min_num_inliers else gpufeat.PAIR_DEGENERATE
    )


def compare_verifiers(sets: Sets) -> None:
    """COLMAP runs with two seeds. The last column is for the pairs to which both give one kind."""
    print(
        "\n| Verification | Pairs | gpufeat accepts | COLMAP accepts "
        "| Its seeds agree | gpufeat agrees | On those |"
    )
    print("|---" * 7 + "|")
    for name, pairs in sets.items():
        ours = np.array(our_kinds(pairs))
        theirs, again = (np.array([colmap_kind(pair, seed) for pair in pairs]) for seed in (0, 7))
        accepted = [str(np.sum(kinds != gpufeat.PAIR_DEGENERATE)) for kinds in (ours, theirs)]
        is_stable, is_same = theirs == again, ours == theirs
        shares = [f"{share.mean():.1%}" for share in (is_stable, is_same, is_same[is_stable])]
        print(f"| {name} | {len(pairs)} | {' | '.join(accepted + shares)} |", flush=True)


def shuffled(sets: Sets) -> Sets:
    """Each pair in several orders, since luck decides the hardest ones."""

    def reordered(pair: Pair, seed: int) -> Pair:
        order = np.random.default_rng(seed).permutation(len(pair.points[0]))
        return replace(pair, points=(pair.points[0][order], pair.points[1][order]))

    return {name: [reordered(pair, seed) for pair in sets[name] for seed in ORDERS] for name in sets}


def draws(*settings: Any) -> list[Pair]:
    return [generated(seed, *settings) for seed in DRAWS]


def photographs(strecha: Path, kitti: Path) -> tuple[Sets, list[Pair]]:
    """The pairs of each scene that have at least 15 true matches, and some unrelated pairs."""
    folder = strecha / "Benchmarking_Camera_Calibration_2008"
    views = {name: scenes.strecha_views(folder / name) for name in ("fountain-P11", "castle-P30")}
    clips = [scenes.kitti_views(kitti / f"KITTI_sequence_{number}") for number in (1, 2)]
    sets = {name: [scenes.matched(*two) for two in itertools.combinations(views[name], 2)] for name in views}
    sets["KITTI"] = [pair for clip in clips for pair in scenes.neighbours(clip, [1, 4, 8])]
    related = {name: [pair for pair in sets[name] if true_matches(pair).sum() >= 15] for name in sets}
    return related, scenes.unrelated([*itertools.chain(*views.values())], clips[0][::20] + clips[1][::25])


def report(related: Sets, unrelated: list[Pair]) -> None:
    general = {"Generated, 300 matches, 90% right": draws(300, 0.9), "500, 35% right": draws(500, 0.35)}
    special = {"Forward motion": draws(300, 0.6, 0, "forward"), "95% on a plane": draws(500, 0.6, 0.95)}
    planar = {
        "A plane, 300 matches, 90% right": draws(300, 0.9, 1),
        "A plane, 500, 25% right": draws(500, 0.25, 1),
        "Pure rotation": draws(300, 0.5, 0, "none"),
    }
    compare("Essential matrix", essential, shuffled(related) | general | special)
    compare("Fundamental matrix", fundamental, shuffled(related) | general | special)
    compare("Camera pose", pnp, general)
    compare("Homography", homography, planar, lambda errors: f"{errors.mean():.4f}")
    random = [generated(seed, 20 + 4 * seed, 0) for seed in range(100)]
    others = {"Generated": [pair for pairs in (general | special | planar).values() for pair in pairs[:25]]}
    compare_verifiers(related | others | {"Unrelated photographs": unrelated, "Random matches": random})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strecha", type=Path, help="a clone of openMVG/SfM_quality_evaluation")
    parser.add_argument("kitti", type=Path, help="a clone of dawn-mathew/Visual-Odometry-KITTI-Sequence")
    report(*photographs(**vars(parser.parse_args())))
