"""OpenCV's features on the GPU, with the CPU's answers."""

import argparse
import os
import sys
from pathlib import Path

import gpufeat
from gpufeat import _core

_ORB_FEATURES = 2000
_RATIO = 0.75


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
    print("NumPy arrays go to", gpufeat.deviceInfo().splitlines()[0])
    return 0


def _match(arguments: argparse.Namespace) -> int:
    paths = arguments.first, arguments.second
    photos = [_core._read_image(path) for path in paths]
    if arguments.output.exists() and any(os.path.samefile(path, arguments.output) for path in paths):
        raise gpufeat.error(f"{arguments.output} is one of the photographs; name another file with --output")
    detector = gpufeat.SIFT() if arguments.features == "sift" else gpufeat.ORB(_ORB_FEATURES)
    (first, query), (second, train) = map(detector.detectAndComputeArrays, photos)
    tests = gpufeat.MatchFilter(_RATIO, mutual=True)
    pairs, _ = gpufeat.BFMatcher(detector.defaultNorm()).matchFilteredArrays(query, train, tests)
    _core._write_matches(arguments.output, photos[0], first[pairs[:, 0]], photos[1], second[pairs[:, 1]])
    print(gpufeat.deviceInfo().splitlines()[0])
    print(
        f"{len(pairs)} matches between {len(first)} and {len(second)} features, drawn in {arguments.output}"
    )
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gpufeat", description=__doc__)
    parser.add_argument("--version", action="version", version=f"gpufeat {gpufeat.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("info", help="name the devices, or say why there are none").set_defaults(run=_info)
    match = commands.add_parser("match", help="match two photographs, and draw the matches")
    match.add_argument("first", type=Path)
    match.add_argument("second", type=Path)
    match.add_argument("-o", "--output", type=Path, default="matches.png", help="the picture (%(default)s)")
    match.add_argument(
        "--features", choices=["sift", "orb"], default="sift", help="the detector (%(default)s)"
    )
    match.set_defaults(run=_match)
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
