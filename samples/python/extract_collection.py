"""Extracts SIFT or ORB features from a folder tree of photos on the GPU, and writes a COLMAP database."""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path

from photo_collection import interruption
from photo_collection.settings import CollectionError, Extraction, Matching, Options

PHOTOS_WERE_SKIPPED = 3


def number(kind: type, low: float, high: float = 2**31 - 1) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value: float = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(
                f"is {text}; it must be of type {kind.__name__}, {low} to {high}"
            )
        return value

    return parse


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Exit status: 0 done, 3 done but photos were skipped, otherwise no result.",
    )
    add = parser.add_argument
    add("photos", metavar="PHOTOS", type=Path, help="a folder; those inside it are searched too")
    add("out", metavar="OUT", type=Path, help="a folder for database.db, or a file that ends in .db")
    add("--overwrite", action="store_true", help="replace an existing database")
    add("--quiet", action="store_true", help="show no progress bars")

    add = parser.add_argument_group("features").add_argument
    add("--features", choices=["sift", "orb"], default=Extraction.kind, help="default: %(default)s")
    for flag, kind, default, meaning in [
        ("--max-features", number(int, 1, 2**20), Extraction.max_features, "for each photo"),
        ("--max-size", number(int, 32), Extraction.max_size, "a longer side is shrunk to this many pixels"),
        ("--contrast", number(float, 0, 1), Extraction.contrast, "SIFT's threshold; lower finds more"),
    ]:
        add(flag, type=kind, default=default, metavar="N", help=f"{meaning} (default: %(default)s)")

    add = parser.add_argument_group("matching").add_argument
    add("--match", choices=["exhaustive", "sequential"], help="default: no matching")
    for flag, kind, default, meaning in [
        ("--overlap", number(int, 1), 10, "how many later photos a sequential one is matched with"),
        ("--ratio", number(float, 0, 1), Matching.ratio, "Lowe's ratio; 0 turns the test off"),
    ]:
        add(flag, type=kind, default=default, metavar="N", help=f"{meaning} (default: %(default)s)")

    add = parser.add_argument_group("cameras").add_argument
    add("--camera-model", default="SIMPLE_RADIAL", metavar="NAME", help="COLMAP's (default: %(default)s)")
    add("--share-cameras", action="store_true", help="photos without EXIF share a camera if of one size")

    add = parser.add_argument_group("cluster").add_mutually_exclusive_group().add_argument
    add("--workers", type=number(int, 1, 256), metavar="N", help="local workers (default: one for each GPU)")
    add("--scheduler", metavar="ADDRESS", help="use this Dask scheduler instead of local workers")
    return parser


def parse_options(arguments: list[str]) -> Options:
    given = make_parser().parse_args(arguments)
    names_file = given.out.suffix.lower() == ".db" or given.out.is_file()
    overlap = given.overlap if given.match == "sequential" else None
    return Options(
        photos=given.photos.resolve(),
        database=(given.out if names_file else given.out / "database.db").resolve(),
        extraction=Extraction(given.features, given.max_features, given.max_size, given.contrast),
        matching=Matching(overlap, given.ratio) if given.match else None,
        camera_model=given.camera_model,
        share_cameras=given.share_cameras,
        workers=given.workers,
        scheduler=given.scheduler,
        overwrite=given.overwrite,
        quiet=given.quiet,
    )


def main() -> int:
    options = parse_options(sys.argv[1:])
    interruption.listen()
    try:
        # Each local worker imports this file too, and needs little of the pipeline.
        from photo_collection.pipeline import build_database

        return PHOTOS_WERE_SKIPPED if build_database(options) else 0
    except ModuleNotFoundError as error:
        requirements = Path(__file__).with_name("requirements.txt")
        sys.exit(f"error: {error}. Install gpufeat, and run: pip install -r {requirements}")
    except (CollectionError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        return interruption.report()


if __name__ == "__main__":
    sys.exit(main())
