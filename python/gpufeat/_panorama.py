"""The command `gpufeat stitch`."""

import argparse
import sys
from pathlib import Path
from typing import Any

import gpufeat
from gpufeat import _core
from gpufeat._pictures import protect, read_with_alpha, starting_device

_SURFACES = {
    "sphere": gpufeat.Warper_SPHERICAL,
    "cylinder": gpufeat.Warper_CYLINDRICAL,
    "plane": gpufeat.Warper_PLANE,
}
_CELLS_IN_A_CROP = 100_000
_PHOTOS_WERE_LEFT_OUT = 3


def _read(path: Path) -> Any:
    photo = read_with_alpha(path)
    if photo.dtype not in ("uint8", "uint16"):
        raise gpufeat.error(f"{path} has pixels of {photo.dtype}; they must be unsigned, of 8 or 16 bits")
    return photo if photo.dtype == "uint8" else (photo >> 8).astype("uint8")


def largest_rectangle(mask: Any) -> tuple[slice, slice]:
    """The rows and columns of about the largest one without a zero. It is searched for on a coarse grid."""
    side = int((mask.size / _CELLS_IN_A_CROP) ** 0.5) + 1
    rows, columns = (length // side for length in mask.shape)
    strips = mask[: rows * side, : columns * side].reshape(rows, side, -1).min(axis=1)
    heights, best = [0] * columns, (0, 0, 0, 0, 0)
    for bottom, row in enumerate(strips.reshape(rows, columns, side).all(axis=2).tolist(), 1):
        heights = [(height + 1) * is_full for height, is_full in zip(heights, row, strict=True)]
        rising: list[tuple[int, int]] = []
        for right, height in enumerate([*heights, 0]):
            left = right
            while rising and rising[-1][1] >= height:
                left, taller = rising.pop()
                best = max(best, (taller * (right - left), bottom - taller, bottom, left, right))
            rising.append((left, height))
    top, bottom, left, right = (side * edge for edge in best[1:])
    return slice(top, bottom), slice(left, right)


def _stitch(arguments: argparse.Namespace) -> int:
    paths = arguments.photos
    if len(set(paths)) < 2:
        raise gpufeat.error("a panorama needs at least two different photographs")
    with starting_device() as threads:
        photos = list(threads.map(_read, paths))
    protect(arguments.output, *paths)
    stitcher = gpufeat.Stitcher(gpufeat.Stitcher_SCANS if arguments.scans else gpufeat.Stitcher_PANORAMA)
    stitcher.setUseSift(arguments.features == "sift")
    stitcher.setProjection(_SURFACES[arguments.surface])
    status, panorama = stitcher.stitch(photos)
    if status == gpufeat.Stitcher_ERR_NEED_MORE_IMGS:
        raise gpufeat.error("no two of the photographs overlap enough; --features sift finds more overlaps")
    if status != gpufeat.Stitcher_OK:
        raise gpufeat.error(
            "the photographs do not fit a camera that only turns; for a flat subject, try --scans"
        )
    for number in stitcher.leftOut():
        print(f"Left out {paths[number]}, which matches none of the panorama's photographs", file=sys.stderr)
    if arguments.crop:
        panorama = panorama[largest_rectangle(stitcher.resultMask())]
    _core._write_image(arguments.output, panorama)
    height, width = panorama.shape[:2]
    print(f"{len(stitcher.component())} of {len(paths)} photographs, {width}x{height}, in {arguments.output}")
    return _PHOTOS_WERE_LEFT_OUT if stitcher.leftOut() else 0


def describe(stitch: argparse.ArgumentParser) -> None:
    stitch.epilog = "Exit status: 0 done, 3 done but photographs were left out, otherwise no result."
    stitch.add_argument("photos", type=Path, nargs="+")
    stitch.add_argument("-o", "--output", type=Path, default="panorama.jpg", help="the picture (%(default)s)")
    stitch.add_argument("--crop", action="store_true", help="keep the largest rectangle that has no gaps")
    subject = stitch.add_mutually_exclusive_group()
    subject.add_argument("--scans", action="store_true", help="for a flat subject, such as a map or a slide")
    subject.add_argument(
        "--surface", choices=_SURFACES, default="sphere", help="of the panorama (%(default)s)"
    )
    stitch.add_argument(
        "--features", choices=["sift", "orb"], default="orb", help="the detector (%(default)s)"
    )
    stitch.set_defaults(run=_stitch)
