"""OpenCV's features on the GPU, with the CPU's answers."""

import argparse
import sys
from pathlib import Path
from typing import Any

import gpufeat
from gpufeat import _core, _panorama, _video
from gpufeat._pictures import ANYDEPTH, COLOR, GRAYSCALE, protect, read_with_alpha, starting_device
from gpufeat.collection import command as collect_command

_ORB_FEATURES = 2000
_RATIO = 0.75
_POLARITIES = {
    "kept": gpufeat.POLARITY_KEPT,
    "global": gpufeat.POLARITY_IGNORED_GLOBALLY,
    "local": gpufeat.POLARITY_IGNORED_LOCALLY,
}


def _info(_arguments: argparse.Namespace) -> int:
    print("gpufeat", gpufeat.__version__)
    for backend in gpufeat.BACKEND_CUDA, gpufeat.BACKEND_OPENCL:
        count = gpufeat.deviceCount(backend)
        for device in range(count):
            print(gpufeat.deviceInfo(backend, device).replace(":", f" {device}:", 1))
        if count == 0:
            print(gpufeat.deviceInfo(backend))
    if not gpufeat.available():
        return 1
    print("NumPy arrays go to", gpufeat.deviceInfo(_core._usual_backend()))
    return 0


def _match(arguments: argparse.Namespace) -> int:
    paths = arguments.first, arguments.second
    with starting_device():
        photos = [_core._read_image(path, COLOR) for path in paths]
    protect(arguments.output, *paths)
    detector = gpufeat.SIFT() if arguments.features == "sift" else gpufeat.ORB(_ORB_FEATURES)
    (first, query), (second, train) = map(detector.detectAndComputeArrays, photos)
    tests = gpufeat.MatchFilter(_RATIO, mutual=True)
    pairs, _ = gpufeat.BFMatcher(detector.defaultNorm()).matchFilteredArrays(query, train, tests)
    (found,) = gpufeat.TwoViewVerifier().verify([first, second], [(0, 1)], [pairs])
    is_flat = found.kind == gpufeat.PAIR_PLANAR_OR_PANORAMIC
    inliers = found.inliers
    drawn = photos[0], first[inliers[:, 0]], photos[1], second[inliers[:, 1]]
    _core._write_matches(arguments.output, *drawn, found.H if is_flat else None)
    print(gpufeat.deviceInfo(_core._usual_backend()))
    print(f"{len(pairs)} matches between {len(first)} and {len(second)} features")
    model = "a homography" if is_flat else "two views of one scene"
    print(f"{len(inliers)} of them fit {model}, drawn in {arguments.output}")
    return 0


def _as_floats(image: Any) -> Any:
    bits = 8 * image.itemsize - (image.dtype.kind == "i")
    return image.astype("float32") / (2**bits - 1 if image.dtype.kind in "iu" else 1)


def _find(arguments: argparse.Namespace) -> int:
    with starting_device():
        image, part = _core._read_image(arguments.image, COLOR | ANYDEPTH), read_with_alpha(arguments.part)
    mask = _core._read_image(arguments.mask, GRAYSCALE | ANYDEPTH) != 0 if arguments.mask else None
    protect(arguments.output, arguments.image, arguments.part, arguments.mask)
    searched, part = (image, part) if image.dtype == part.dtype else map(_as_floats, (image, part))
    finder = gpufeat.TemplateSearch(arguments.max_matches, arguments.min_score)
    finder.setAngleRange(*arguments.angles)
    finder.setScaleRange(*arguments.scales)
    if arguments.edges or arguments.polarity or arguments.cut:
        finder.setMethod(gpufeat.TM_GRADIENT_DIRECTION)
        finder.setPolarity(_POLARITIES[arguments.polarity or "kept"])
        finder.setFindCutParts(arguments.cut)
    model = gpufeat.TemplateModel(part, None if mask is None else mask.astype("uint8"))
    matches = finder.searchModels(searched, [model])
    _core._write_outlines(arguments.output, image, matches)
    print(f"{len(matches)} matches, drawn in {arguments.output}")
    print("             x         y    angle  scale  score")
    for number, match in enumerate(matches, 1):
        x, y = match.center
        print(f"{number:4} {x:9.2f} {y:9.2f} {match.angle:8.2f} {match.scale:6.3f} {match.score:6.3f}")
    return 0


def _describe_find(find: argparse.ArgumentParser) -> None:
    find.add_argument("image", type=Path)
    find.add_argument("part", type=Path, help="the template; its alpha channel is its mask")
    find.add_argument("-o", "--output", type=Path, default="found.png", help="the picture (%(default)s)")
    find.add_argument("--mask", type=Path, help="black where the part's pixels do not count")
    limits: dict[str, Any] = {"type": float, "nargs": 2, "metavar": ("MIN", "MAX")}
    find.add_argument("--angles", default=(-180, 180), help="in degrees clockwise (-180 180)", **limits)
    find.add_argument("--scales", default=(1, 1), help="a match's size over the part's (1 1)", **limits)
    find.add_argument("--min-score", type=float, default=0.8, help="the lowest score (%(default)s)")
    find.add_argument("--max-matches", type=int, default=100, help="the most to list (%(default)s)")
    find.add_argument("--edges", action="store_true", help="compare edges, for hidden parts and shadows")
    find.add_argument(
        "--polarity", choices=_POLARITIES, help="compare edges, which may be reversed as a whole or locally"
    )
    find.add_argument("--cut", action="store_true", help="compare edges, and let the image's edge cut parts")
    find.set_defaults(run=_find)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gpufeat", description=__doc__)
    parser.add_argument("--version", action="version", version=f"gpufeat {gpufeat.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("info", help="name the devices, or say why there are none").set_defaults(run=_info)
    match = commands.add_parser("match", help="match two photographs, and draw the verified matches")
    match.add_argument("first", type=Path)
    match.add_argument("second", type=Path)
    match.add_argument("-o", "--output", type=Path, default="matches.png", help="the picture (%(default)s)")
    match.add_argument(
        "--features", choices=["sift", "orb"], default="sift", help="the detector (%(default)s)"
    )
    match.set_defaults(run=_match)
    _describe_find(commands.add_parser("find", help="find a part in an image, and list and draw the matches"))
    _video.describe(commands.add_parser("track", help="follow corners through a video, and draw the tracks"))
    _panorama.describe(commands.add_parser("stitch", help="stitch photographs into a panorama"))
    collect_command.describe(
        commands.add_parser("collect", help="make a verified COLMAP database from a folder of photos")
    )
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    try:
        return int(arguments.run(arguments))
    except gpufeat.error as problem:
        print(f"gpufeat: {problem}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
