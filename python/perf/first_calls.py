"""One job in a new process, for start_up.py. Usage: first_calls.py JOB cv2|gpufeat

It prints the milliseconds of the library's import, of opening the device and of the job. The job "driver"
starts the driver that GPUFEAT_BACKEND names, without gpufeat.
"""

import ctypes
import importlib
import os
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

_SAMPLES = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
_OWN_SAMPLES = os.path.join(os.path.dirname(__file__), "../../samples/data")
_CL_DEVICE_TYPE_DEFAULT = 1


def _orb(library: Any, image: Any) -> bool:
    return len(library.ORB.create(2000).detectAndCompute(image, None)[0]) > 0


def _homography(library: Any, *images: Any) -> bool:
    sift = library.SIFT.create()
    (first, query), (second, train) = (sift.detectAndCompute(image, None) for image in images)
    neighbours = library.BFMatcher().knnMatch(query, train, k=2)
    matches = [best for best, other in neighbours if best.distance < 0.8 * other.distance]
    points = np.array([(first[match.queryIdx].pt, second[match.trainIdx].pt) for match in matches])
    return library.findHomography(points[:, 0], points[:, 1], library.RANSAC)[0] is not None


def _flow(library: Any, first: Any, second: Any) -> bool:
    corners = library.goodFeaturesToTrack(first, 500, 0.01, 8)
    return bool(library.calcOpticalFlowPyrLK(first, second, corners, None)[1].any())


def _search(library: Any, image: Any, part: Any) -> bool:
    if library is cv2:  # It can only try one angle.
        return cv2.minMaxLoc(cv2.matchTemplate(image, part, cv2.TM_CCOEFF_NORMED))[1] > 0
    finder = library.TemplateSearch.create(minScore=0.65)
    finder.setAngleRange(-180, 180)
    return len(finder.search(image, part)) > 0


def _dft(library: Any, image: Any) -> bool:
    return bool(library.dft(np.float32(image))[0, 0] > 0)


def _stitch(library: Any, *images: Any) -> bool:
    return bool(library.Stitcher.create().stitch(images)[0] == library.Stitcher_OK)


class Job(NamedTuple):
    succeeds: Callable[..., bool]
    files: list[str]
    flags: int = cv2.IMREAD_GRAYSCALE


JOBS = {
    "orb": Job(_orb, [f"{_SAMPLES}/graf1.png"]),
    "homography": Job(_homography, [f"{_SAMPLES}/graf{i}.png" for i in (1, 3)]),
    "flow": Job(_flow, [f"{_SAMPLES}/rubberwhale{i}.png" for i in (1, 2)]),
    "search": Job(_search, [f"{_OWN_SAMPLES}/{name}" for name in ("tray.jpg", "bracket.png")]),
    "dft": Job(_dft, [f"{_SAMPLES}/graf1.png"]),
    "stitch": Job(_stitch, [f"{_OWN_SAMPLES}/view{i}.jpg" for i in (1, 2, 3)], cv2.IMREAD_COLOR),
}
if boat := os.environ.get("GPUFEAT_BOAT"):
    JOBS["stitch-boat"] = Job(_stitch, [f"{boat}/boat{i}.jpg" for i in range(1, 7)], cv2.IMREAD_COLOR)


def _start_cuda() -> bool:
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    return not (cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))


def _start_opencl() -> bool:
    opencl, platform, device = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
    opencl.clCreateContext.restype = ctypes.c_void_p
    opencl.clGetPlatformIDs(1, ctypes.byref(platform), None)
    opencl.clGetDeviceIDs(platform, ctypes.c_uint64(_CL_DEVICE_TYPE_DEFAULT), 1, ctypes.byref(device), None)
    return bool(opencl.clCreateContext(None, 1, ctypes.byref(device), None, None, None))


def _run(job: Job, library_name: str) -> list[float]:
    """The clock before and after each of the three steps."""
    images = [cv2.imread(file, job.flags) for file in job.files]
    marks = [time.perf_counter()]
    library = importlib.import_module(library_name)
    marks.append(time.perf_counter())
    if library is not cv2:
        library.available()
    marks.append(time.perf_counter())
    if not job.succeeds(library, *images):
        sys.exit("the job gave no result")
    return [*marks, time.perf_counter()]


def _start_driver() -> list[float]:
    began = time.perf_counter()
    if not {"cuda": _start_cuda, "opencl": _start_opencl}[os.environ["GPUFEAT_BACKEND"]]():
        sys.exit("the driver did not start")
    return [began] * 2 + [time.perf_counter()] * 2


if __name__ == "__main__":
    marks = _start_driver() if sys.argv[1] == "driver" else _run(JOBS[sys.argv[1]], sys.argv[2])
    print(*(1e3 * (end - start) for start, end in pairwise(marks)), flush=True)
