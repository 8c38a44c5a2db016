"""Times extract_collection.py on 1080p JPEGs, beside decoding alone and the database alone."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np
import psutil
from extract_collection import parse_options
from photo_collection.database import DatabaseWriter
from photo_collection.decoding import decode, open_photo
from photo_collection.detection import find_features
from photo_collection.exif import Exif
from photo_collection.pipeline import MOST_PHOTOS_IN_A_TASK
from photo_collection.settings import Options

SAMPLES = Path(os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data"))
TILES = ["graf1.png", "building.jpg", "leuvenA.jpg", "aloeL.jpg", "starry_night.jpg", "ela_original.jpg"]
CORES = len(os.sched_getaffinity(0))


def make_jpeg() -> bytes:
    tiles = [np.asarray(cv2.imread(str(SAMPLES / name)))[:540, :640] for name in TILES]
    mosaic = np.vstack([np.hstack(tiles[:3]), np.hstack(tiles[3:])])
    return cv2.imencode(".jpg", mosaic, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def decodings_a_second(jpeg: bytes) -> float:
    count, began = 0, time.monotonic()
    while (seconds := time.monotonic() - began) < 1:
        decode(open_photo(jpeg), jpeg)
        count += 1
    return count / seconds


def writings_a_second(jpeg: bytes, options: Options, count: int) -> float:
    features = find_features("", decode(open_photo(jpeg), jpeg), options.extraction)
    with closing(DatabaseWriter(options.database, options)) as writer:
        began = time.monotonic()
        for start in range(0, count, MOST_PHOTOS_IN_A_TASK):
            with writer.transaction():
                for index in range(start, min(start + MOST_PHOTOS_IN_A_TASK, count)):
                    writer.add_photo(str(index), Exif(), features)
        seconds = time.monotonic() - began
    options.database.unlink()
    return count / seconds


def peak_memory(process: psutil.Process) -> int:
    """Of a process and its children together, until it ends."""
    peak = 0
    while process.is_running():
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(part.memory_info().rss for part in (process, *process.children(True))))
        time.sleep(0.2)
    return peak


def time_tool(arguments: list[str]) -> float:
    """Returns the seconds that extraction took."""
    script = Path(__file__).with_name("extract_collection.py")
    command, began = [sys.executable, "-u", str(script), "--quiet", *arguments], time.monotonic()
    with (
        ThreadPoolExecutor(1) as watcher,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as tool,
    ):
        peak = watcher.submit(peak_memory, psutil.Process(tool.pid))
        assert tool.stdout
        summary = tool.stdout.readline()
        print(summary, end="", flush=True)
        tool.communicate()
        seconds = time.monotonic() - began
    if tool.returncode:
        sys.exit(tool.returncode)
    print(f"The whole run took {seconds:.1f} s, and at most {peak.result() >> 20} MiB in all")
    return float(summary.split()[-2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the tool.")
    parser.add_argument("folder", type=Path, help="on the disk to use")
    parser.add_argument("--photos", type=int, nargs="+", default=[100, 10000], metavar="N")
    given, settings = parser.parse_known_args()
    jpeg = make_jpeg()
    with ProcessPoolExecutor(CORES) as pool:
        rate = sum(pool.map(decodings_a_second, [jpeg] * CORES))
    print(f"Decoding alone: {rate:.0f} photos/s of {len(jpeg) >> 10} KiB on {CORES} cores")
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        original, photos, out = (Path(scratch, name) for name in ("original.jpg", "photos", "out"))
        original.write_bytes(jpeg)
        photos.mkdir()
        out.mkdir()
        arguments = [str(photos), str(out), *settings]
        rate = writings_a_second(jpeg, parse_options(arguments), min(max(given.photos), 2000))
        print(f"The database alone: {rate:.0f} photos/s")
        seconds = {}
        for count in sorted(given.photos):
            for index in range(len(os.listdir(photos)), count):
                (photos / f"{index}.jpg").symlink_to(original)
            seconds[count] = time_tool(arguments)
            shutil.rmtree(out)
    few, many = min(seconds), max(seconds)
    if many > few:
        print(f"The tool, once started: {(many - few) / (seconds[many] - seconds[few]):.0f} photos/s")


if __name__ == "__main__":
    main()
