"""Monocular odometry on a clip of the KITTI benchmark.

It draws the camera's path over the true one, and prints the drift. One camera cannot tell how long a step is,
so that is taken from the true poses.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from support import Array, read_image, write_image

import gpufeat

QUALITY_LEVEL, MIN_DISTANCE, MAX_MODEL_ERROR = 0.01, 10, 1.0
# For each frame, the rotation and the direction from the frame before, if they were found.
Motions = Iterator[tuple[Array, Array] | None]


def with_gpufeat(frames: Iterable[Array], camera: Array, max_points: int) -> Motions:
    tracker = gpufeat.PointTracker(max_points, QUALITY_LEVEL, MIN_DISTANCE)
    tracker.setModel(gpufeat.MODEL_ESSENTIAL)
    tracker.setMaxModelError(MAX_MODEL_ERROR)
    for frame in frames:
        tracker.setCameras([*frame.shape[::-1], camera[0, 0], camera[1, 1], *camera[:2, 2]])
        motion = tracker.track(frame).motion
        yield None if motion.R is None else (motion.R, motion.t)


def with_opencv(frames: Iterable[Array], camera: Array, max_points: int) -> Motions:
    """The tracker's steps, with OpenCV's CPU code."""
    points: Array = np.empty((0, 2), np.float32)
    before = points
    for frame in frames:
        previous, motion = points, None
        if len(points):
            points, found, _ = cv2.calcOpticalFlowPyrLK(before, frame, previous, previous.copy())
            back, found_back, _ = cv2.calcOpticalFlowPyrLK(frame, before, points, points.copy())
            inside = ((points >= 0) & (points < np.subtract(frame.shape[::-1], 1))).all(axis=1)
            kept = np.logical_and(found, found_back).ravel() & inside
            kept &= np.linalg.norm(back - previous, axis=1) <= 0.5
            previous, points = previous[kept], points[kept]
        if len(points) >= 15:
            essential, fits = cv2.findEssentialMat(
                previous, points, camera, cv2.RANSAC, 0.99, MAX_MODEL_ERROR
            )
            if np.shape(essential) == (3, 3):
                previous, points = previous[fits.ravel() != 0], points[fits.ravel() != 0]
                motion = cv2.recoverPose(essential, previous, points, camera)[1:3]
        if missing := max_points - len(points):
            mask = np.full_like(frame, 255)
            for x, y in points:
                cv2.circle(mask, (round(x), round(y)), MIN_DISTANCE, (0,), cv2.FILLED)
            fresh = cv2.goodFeaturesToTrack(frame, missing, QUALITY_LEVEL, MIN_DISTANCE, mask=mask)
            if fresh is not None:
                criteria = cv2.TermCriteria_COUNT + cv2.TermCriteria_EPS, 30, 0.01
                fresh = cv2.cornerSubPix(frame, fresh, (5, 5), (-1, -1), criteria)
                points = np.vstack([points, fresh.reshape(-1, 2)])
        before = frame
        yield motion


def path_of(motions: Motions, start: Array, steps: Array) -> Array:
    """The camera's positions. Where no motion was found, the one before is repeated."""
    next(motions)
    heading, path = start[:, :3], [start[:, 3]]
    rotation, direction = np.eye(3), np.array([0, 0, -1])  # straight ahead
    for motion, step in zip(motions, steps, strict=True):
        rotation, direction = motion or (rotation, direction)
        heading = heading @ rotation.T
        path.append(path[-1] - heading @ direction.ravel() * step)
    return np.array(path)


def draw_paths(truth: Array, found: Array) -> Array:
    """From above, with the true path in black."""
    ground = np.stack([truth, found])[..., ::2] * (1, -1)
    centre, radius = cv2.minEnclosingCircle(ground.reshape(-1, 2).astype(np.float32))
    pixels = np.rint((ground - centre) * (180 / radius) + 200).astype(np.int32)
    picture = np.full((400, 400, 3), 255, np.uint8)
    cv2.polylines(picture, [pixels[0]], False, (0, 0, 0), 6, cv2.LINE_AA)
    return cv2.polylines(picture, [pixels[1]], False, (0, 140, 255), 2, cv2.LINE_AA)


def read_matrices(path: Path) -> Array:
    """KITTI's cameras and poses are both lines of 12 numbers."""
    try:
        return np.loadtxt(path).reshape(-1, 3, 4)
    except (OSError, ValueError):
        sys.exit(f"cannot read {path} as lines of 12 numbers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="a folder with image_l/, calib.txt and poses.txt")
    parser.add_argument("picture", help="where to draw the paths")
    parser.add_argument("--points", type=int, default=1000, help="how many tracks to keep (%(default)s)")
    parser.add_argument("--opencv", action="store_true", help="use OpenCV's CPU code instead of gpufeat")
    options = parser.parse_args()
    poses = read_matrices(options.clip / "poses.txt")
    camera = read_matrices(options.clip / "calib.txt")[0, :, :3]
    truth = poses[:, :, 3]
    steps = np.linalg.norm(np.diff(truth, axis=0), axis=1)
    if not steps.any():
        sys.exit("the camera never moves, so there is no path")

    frames = (
        read_image(f"{options.clip}/image_l/{i:06}.png", cv2.IMREAD_GRAYSCALE) for i in range(len(poses))
    )
    odometer = with_opencv if options.opencv else with_gpufeat
    path = path_of(odometer(frames, camera, options.points), poses[0], steps)
    write_image(options.picture, draw_paths(truth, path))
    drift = np.linalg.norm(path - truth, axis=1)[1:] / steps.sum()
    print(f"{len(poses)} frames, {steps.sum():.1f} m;", end=" ")
    print(f"drift {drift[-1]:.2%} at the end, {drift.mean():.2%} on average")


if __name__ == "__main__":
    main()
