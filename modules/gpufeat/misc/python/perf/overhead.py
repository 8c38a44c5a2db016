"""Times detectAndComputeArrays from Python beside the same calls from C++, in microseconds."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2

# As in perf/array_cases.cpp.
FEATURE_COUNT = 2000
CASE = re.compile(r"\(arrays/(?P<photograph>.+)/(?P<container>\w+), (?P<backend>\w+)\)")


def cpp_medians(program: str, calls: int) -> Iterator[tuple[re.Match[str], float]]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        options = [
            f"--perf_force_samples={calls}",
            f"--perf_min_samples={calls}",
            f"--gtest_output=xml:{report}",
        ]
        subprocess.run(
            [program, "--gtest_filter=*/arrays_*", *options], check=True, stdout=subprocess.DEVNULL
        )
        for test in ElementTree.parse(report).iter("testcase"):
            if case := CASE.fullmatch(test.attrib["value_param"]):
                ticks = {entry.attrib["name"]: entry.attrib["value"] for entry in test.iter("property")}
                yield case, 1e6 * float(ticks["median"]) / float(ticks["frequency"])


def python_median(case: re.Match[str], images: Path, calls: int) -> float:
    image: Any = cv2.imread(str(images / case["photograph"]), cv2.IMREAD_GRAYSCALE)
    if case["container"] != "Mat":
        image = {"UMat": cv2.UMat, "GpuMat": cv2.cuda.GpuMat}[case["container"]](image)
    orb = cv2.gpufeat.ORB.create(FEATURE_COUNT)
    orb.setBackend(cv2.gpufeat.BACKEND_CUDA if case["backend"] == "cuda" else cv2.gpufeat.BACKEND_OPENCL)
    # Device outputs are passed back in, as the C++ does; NumPy ones are made anew, as Python programs do.
    outputs = orb.detectAndComputeArrays(image, None)
    reused: Any = () if case["container"] == "Mat" else outputs
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        orb.detectAndComputeArrays(image, None, *reused)
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="opencv_perf_gpufeat, from the same build as cv2")
    parser.add_argument("--calls", type=int, default=1000, help="timed calls for each case")
    arguments = parser.parse_args()
    images = Path(os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data"))
    print("photograph,container,backend,c++,python,overhead")
    for case, cpp in cpp_medians(arguments.program, arguments.calls):
        python = python_median(case, images, arguments.calls)
        print(*case.groups(), f"{cpp:.1f}", f"{python:.1f}", f"{python - cpp:.1f}", sep=",")


if __name__ == "__main__":
    main()
