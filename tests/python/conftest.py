"""The tests run on the back end that a NumPy array gets, so GPUFEAT_BACKEND chooses it."""

import cv2
import pytest
from support import SAMPLE_DATA

import gpufeat


def pytest_sessionstart():
    if not gpufeat.available():
        pytest.exit(f"The back end under test has no device.\n{gpufeat.deviceInfo()}", returncode=1)


@pytest.fixture(scope="session")
def photos():
    return [
        cv2.imread(f"{SAMPLE_DATA}/{name}", cv2.IMREAD_GRAYSCALE)[:240, :320]
        for name in ("graf1.png", "graf3.png")
    ]


@pytest.fixture(scope="session")
def photo(photos):
    return photos[0]
