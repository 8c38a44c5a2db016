"""Times whole runs of `gpufeat collect`, or of COLMAP's own GPU code, from their start to their exit."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

_COLMAP = """
import sys, pycolmap
pycolmap.logging.minloglevel = 2
photos, database = sys.argv[1], sys.argv[2] + "/database.db"
cameras = pycolmap.CameraMode.SINGLE if "--share-cameras" in sys.argv else pycolmap.CameraMode.AUTO
pycolmap.extract_features(database, photos, camera_mode=cameras, device=pycolmap.Device.cuda)
pycolmap.match_exhaustive(database, device=pycolmap.Device.cuda)
"""


def _timed(command: list[str]) -> tuple[float, float, str]:
    """Its seconds, the most gigabytes that one of its processes had, and what it printed."""
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"the run failed: {output}")
    return time.monotonic() - began, usage.ru_maxrss * 1024 / 1e9, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to gpufeat collect.")
    parser.add_argument("photos")
    parser.add_argument("out", type=Path, help="a new folder, which keeps the last run's database")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--colmap", action="store_true", help="time pycolmap-cuda12, which must be installed")
    given, options = parser.parse_known_args()
    program = ["-c", _COLMAP] if given.colmap else ["-m", "gpufeat", "collect"]
    runs = []
    for run in range(given.runs):
        if run > 0:
            shutil.rmtree(given.out)
        given.out.mkdir()
        runs.append(_timed([sys.executable, *program, given.photos, str(given.out), "--quiet", *options]))
    seconds, gigabytes, outputs = zip(*runs, strict=True)
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    print(f"{outputs[-1]}{statistics.median(seconds):.2f} s ({spread}), {max(gigabytes):.2f} GB", flush=True)


if __name__ == "__main__":
    main()
