"""The tests run on the back end that a NumPy array gets, so GPUFEAT_BACKEND chooses it."""

import os

# OpenCV would otherwise leave UMat on the host where the only OpenCL device is a CPU.
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")

import cv2
import pytest


def pytest_sessionstart():
    if not cv2.gpufeat.available():
        pytest.exit(f"The back end under test has no device.\n{cv2.gpufeat.deviceInfo()}", returncode=1)


@pytest.fixture(scope="session")
def photos():
    folder = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
    return [
        cv2.imread(f"{folder}/{name}", cv2.IMREAD_GRAYSCALE)[:240, :320]
        for name in ("graf1.png", "graf3.png")
    ]


@pytest.fixture(scope="session")
def photo(photos):
    return photos[0]
