"""Times new processes from their start to their first result, and prints a table of milliseconds as CSV.

The last three columns are the parts spent in importing gpufeat, in opening the device and in the job. The
rest is Python, cv2 and the files. A back end that ends in -cold has none of gpufeat's or NVIDIA's compiled
kernels on disk. The C++ cases need gpufeat_match_photos on the PATH.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import first_calls

_BACKENDS = "cv-cpu", "cuda-cold", "cuda", "opencl-cold", "opencl"


def _commands(library: str, scratch: str) -> Iterator[tuple[str, list[str]]]:
    for job in ["driver"] * (library == "gpufeat") + list(first_calls.JOBS):
        yield job, [sys.executable, first_calls.__file__, job, library]
    if library == "gpufeat" and (program := shutil.which("gpufeat_match_photos")):
        photos = first_calls.JOBS["homography"].files
        for features in "orb", "sift":
            yield f"c++/match-{features}", [program, *photos, f"{scratch}/matches.bmp", features]


def _timed(command: list[str], variables: dict[str, str]) -> list[float]:
    """The time to its first line of output, and then the parts that Python's jobs print there."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as process:
        assert process.stdout is not None
        line = process.stdout.readline()
        total = 1e3 * (time.perf_counter() - began)
    if process.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed; a filter can leave it out")
    return [total, *map(float, line.split() if command[0] == sys.executable else [])]


def _variables(backend: str, caches: Path) -> dict[str, str]:
    if backend == "cv-cpu":
        return {"OPENCV_OPENCL_RUNTIME": "disabled"}
    folders = dict.fromkeys(["GPUFEAT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"], str(caches))
    return {"GPUFEAT_BACKEND": backend.removesuffix("-cold"), **folders}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for case,backend")
    parser.add_argument("--runs", type=int, default=5, help="for the median; a cold case runs once")
    given = parser.parse_args()
    print("case,backend,ms,import,device,job")
    with tempfile.TemporaryDirectory() as scratch:
        for backend in _BACKENDS:
            for case, command in _commands("cv2" if backend == "cv-cpu" else "gpufeat", scratch):
                if not re.search(given.filter, f"{case},{backend}"):
                    continue
                # A case's first run fills these caches for its later ones.
                caches = Path(scratch, backend.removesuffix("-cold"), case)
                caches.mkdir(parents=True, exist_ok=True)
                count = 1 if backend.endswith("-cold") else given.runs
                runs = [_timed(command, _variables(backend, caches)) for _ in range(count)]
                medians = (f"{statistics.median(column):.1f}" for column in zip(*runs, strict=True))
                print(case, backend, *medians, sep=",", flush=True)


if __name__ == "__main__":
    main()
