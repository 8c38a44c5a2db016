"""The survey's stages of stitching, its rigs and its whole panoramas."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np
from survey import HD, SIZES, Case, Size, camera_matrix, picture, rotation

import gpufeat


def _tiles(size: Size) -> tuple[list[Any], list[Any], list[tuple[int, int]]]:
    """Six images that differ in brightness and are a little out of line, their masks and their corners."""
    width, height = size
    corners = [(i % 3 * (width * 2 // 3), i // 3 * (height * 2 // 3)) for i in range(6)]
    scene, generator = picture((3 * width, 2 * height), cv2.IMREAD_COLOR), np.random.default_rng(1)
    images = [
        cv2.convertScaleAbs(scene[y : y + height, x : x + width], alpha=generator.uniform(0.7, 1))
        for x, y in corners + generator.integers(0, 3, (6, 2))
    ]
    mask = np.zeros((height, width), np.uint8)
    cv2.ellipse(
        mask, (width // 2, height // 2), (round(0.65 * width), round(0.65 * height)), 0, 0, 360, (255,), -1
    )
    return images, [mask] * 6, corners


def _gains_and_seams(size: Size) -> Iterator[Case]:
    images, masks, corners = _tiles(size)

    def find_gains(views: list[Any], shapes: list[Any]) -> Any:
        return gpufeat.findGains(views, corners, shapes)

    def find_seams(views: list[Any], shapes: list[Any]) -> Any:
        return gpufeat.findSeams(views, corners, shapes)

    yield Case("gains", size, find_gains, [images, masks])
    yield Case("seams", size, find_seams, [images, masks])


def _blend(size: Size) -> Case:
    images, masks, corners = _tiles(size)
    blender = gpufeat.ImageBlender.create(gpufeat.ImageBlender.MULTI_BAND, 5)

    def blend(views: list[Any], shapes: list[Any]) -> Any:
        blender.prepare((0, 0, corners[-1][0] + size[0], corners[-1][1] + size[1]))
        for view, shape, corner in zip(views, shapes, corners, strict=True):
            blender.feed(view, shape, corner)
        return blender.blend(like=views[0])

    return Case("blend", size, blend, [images, masks])


def _turned_views(size: Size) -> list[Any]:
    scene, to_rays = picture(HD, cv2.IMREAD_COLOR), np.linalg.inv(camera_matrix(size, 1.2 * size[0]))
    wide, flags = camera_matrix(HD, 0.55 * 1.35 * HD[1]), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return [
        cv2.warpPerspective(scene, wide @ rotation(yaw, pitch, 0.01) @ to_rays, size, flags=flags)
        for pitch in (-0.13, 0.13)
        for yaw in (-0.27, 0, 0.27)
    ]


def _panoramas(size: Size) -> Iterator[Case]:
    views, stitcher = _turned_views(size), gpufeat.Stitcher.create()
    if stitcher.estimateTransform(views) != gpufeat.Stitcher_OK:
        raise RuntimeError("the views do not make a panorama")
    yield Case("rig", size, stitcher.rig().compose, [views], "pano mask")
    yield Case("stitcher", size, stitcher.stitch, [views])


def stitching_cases() -> Iterator[Case]:
    for size in (192, 128), (641, 479):
        yield from _gains_and_seams(size)
    apply_gains = partial(gpufeat.applyGains, gains=(picture((12, 8)) / 128).astype(np.float32))
    for size in SIZES:
        yield Case("apply-gains", size, apply_gains, [picture(size, cv2.IMREAD_COLOR)], "dst")
    yield from map(_blend, [(320, 240), HD])
    for size in (641, 479), HD:
        yield from _panoramas(size)
