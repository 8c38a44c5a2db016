"""Matched points whose true geometry is known: from public photographs, and generated."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

FEATURES = 4000
SIZE = 1920, 1080
CAMERA = np.array([[1000.0, 0, 960], [0, 1000, 540], [0, 0, 1]])


@dataclass
class View:
    points: Any
    descriptors: Any
    camera: Any
    size: tuple[int, int]
    to_camera: Any  # 4x4, from the world


@dataclass
class Pair:
    points: tuple[Any, Any]
    cameras: tuple[Any, Any] = (CAMERA, CAMERA)
    sizes: tuple[tuple[int, int], tuple[int, int]] = (SIZE, SIZE)
    motion: Any = None  # 4x4, from the first camera to the second; None if the views are unrelated
    places: Any = None  # in the first camera's space, for generated points
    homography: Any = None


def _view(path: Path, camera: Any, to_world: Any, shrink: int) -> View:
    image: Any = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    image = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    keypoints, descriptors = cv2.SIFT.create(FEATURES).detectAndCompute(image, None)
    offset = (1 / shrink - 1) / 2
    shrunk = np.array([[1 / shrink, 0, offset], [0, 1 / shrink, offset], [0, 0, 1]]) @ camera
    points = np.array([keypoint.pt for keypoint in keypoints])
    return View(points, descriptors, shrunk, image.shape[::-1], np.linalg.inv(to_world))


def _rigid(rotation: Any, translation: Any) -> Any:
    return np.vstack([np.column_stack([rotation, translation]), [0, 0, 0, 1]])


def strecha_views(folder: Path) -> list[View]:
    """At half their size."""
    views = []
    for path in sorted(folder.glob("images/*.jpg")):
        rows = np.loadtxt(folder / "gt_dense_cameras" / f"{path.name}.camera", max_rows=8)
        views.append(_view(path, rows[:3], _rigid(rows[4:7], rows[7]), 2))
    return views


def kitti_views(folder: Path) -> list[View]:
    camera = np.loadtxt(folder / "calib.txt")[0].reshape(3, 4)[:, :3]
    poses = np.loadtxt(folder / "poses.txt").reshape(-1, 3, 4)
    paths = sorted(folder.glob("image_l/*.png"))
    return [_view(path, camera, _rigid(p[:, :3], p[:, 3]), 1) for path, p in zip(paths, poses, strict=True)]


def matched(first: View, second: View, ratio: float = 0.8, is_related: bool = True) -> Pair:
    """Mutual nearest neighbours that pass the ratio test."""
    a, b = first.descriptors, second.descriptors
    squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
    nearest, two = squares.argmin(1), np.partition(squares, 1, axis=1)
    passes = (two[:, 0] < ratio**2 * two[:, 1]) & (two[:, 0] == squares.min(0)[nearest])
    motion = second.to_camera @ np.linalg.inv(first.to_camera) if is_related else None
    points = first.points[passes], second.points[nearest[passes]]
    return Pair(points, (first.camera, second.camera), (first.size, second.size), motion)


def neighbours(views: list[View], gaps: list[int]) -> list[Pair]:
    return [matched(views[i], views[i + gap]) for gap in gaps for i in range(len(views) - gap)]


def unrelated(firsts: list[View], seconds: list[View]) -> list[Pair]:
    ratios = itertools.cycle([0.8, 0.85, 0.9])
    return [matched(a, b, next(ratios), is_related=False) for a in firsts for b in seconds]


def generated(
    seed: int, count: int, right: float, on_plane: float = 0, way: str = "any", tilt: float = 1
) -> Pair:
    """The camera's `way` is any, forward or none. Without `tilt` it only rolls. Wrong matches are uniform."""
    rng = np.random.default_rng(seed)
    rotation = cv2.Rodrigues(rng.normal(0, 0.08, 3) * (tilt, tilt, 1))[0]
    translation = rng.normal(0, 1, 3) + np.array([0, 0, 20 * (way == "forward")])
    translation *= (way != "none") / np.linalg.norm(translation)
    pixels = rng.uniform((0, 0), SIZE, (count, 2))
    rays = np.column_stack([pixels, np.ones(count)]) @ np.linalg.inv(CAMERA).T
    places = rays * np.where(rng.random(count) < on_plane, 8, rng.uniform(4, 12, count))[:, None]
    seen = (places @ rotation.T + translation) @ CAMERA.T
    is_right = rng.permutation(count)[:, None] < right * count
    partners = np.where(is_right, seen[:, :2] / seen[:, 2:], rng.uniform((0, 0), SIZE, (count, 2)))
    first, second = (points + rng.normal(0, 0.5, (count, 2)) for points in (pixels, partners))
    homography = CAMERA @ (rotation + np.outer(translation, [0, 0, 1 / 8])) @ np.linalg.inv(CAMERA)
    motion = _rigid(rotation, translation) if right > 0 else None
    return Pair((first, second), motion=motion, places=places, homography=homography)
