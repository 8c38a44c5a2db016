"""A new result takes the memory of a released one, and never that of a living one."""

import cv2
import numpy as np
import pytest

import gpufeat

spare_bytes = gpufeat._core._spare_bytes


@pytest.fixture
def image():
    """Its integral takes 5 MiB."""
    gpufeat.setRecycleResults(False)
    gpufeat.setRecycleResults(True)
    yield np.ones((1023, 1279), np.uint8)
    gpufeat.setRecycleResults(True)


def test_a_released_array_gives_its_memory_to_the_next(image):
    address = gpufeat.integral(image).ctypes.data
    assert spare_bytes() == 5 << 20
    view = gpufeat.integral(image[1:])[:-1]
    assert (view.ctypes.data, spare_bytes(), view.flags.writeable) == (address, 0, True)
    gpufeat.integral(2 * image)
    np.testing.assert_array_equal(view, cv2.integral(image[2:]))


def test_spare_memory_is_bounded_and_goes_when_recycling_is_turned_off(image):
    results = [gpufeat.integral(image) for _ in range(105)]
    results.clear()
    assert spare_bytes() == 510 << 20
    gpufeat.setRecycleResults(False)
    gpufeat.integral(image)
    assert spare_bytes() == 0
