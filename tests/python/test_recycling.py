"""A new result takes the memory of a released one, and never that of a living one."""

import cv2
import numpy as np
import pytest
from support import cuda_only

ROOM = 512 << 20


def spare_bytes():
    return cv2.gpufeat._setRoomForSpares(ROOM)


@pytest.fixture
def image():
    """Its integral takes 5 MiB."""
    cv2.gpufeat.setRecycleResults(False)
    cv2.gpufeat.setRecycleResults(True)
    yield np.ones((1023, 1279), np.uint8)
    cv2.gpufeat.setRecycleResults(True)


def test_a_released_array_gives_its_memory_to_the_next(image):
    address = cv2.gpufeat.integral(image).ctypes.data
    assert spare_bytes() == 5 << 20
    view = cv2.gpufeat.integral(image[1:])[:-1]
    assert (view.ctypes.data, spare_bytes()) == (address, 0)
    cv2.gpufeat.integral(2 * image)
    np.testing.assert_array_equal(view, cv2.integral(image[2:]))


def test_a_result_is_an_ordinary_array_that_can_grow(image):
    sums = cv2.gpufeat.integral(image)
    assert sums.flags.owndata
    sums.resize(3 << 19 | 1, refcheck=False)
    assert sums[1024 * 1280 - 1] == image.size
    del sums
    assert spare_bytes() == 7 << 20
    np.testing.assert_array_equal(
        cv2.gpufeat.integral(np.ones((1023, 1791), np.uint8))[-1], 1023 * np.arange(1792)
    )


def test_other_arrays_are_left_to_numpy_even_after_an_error(image):
    with pytest.raises(cv2.error):
        cv2.gpufeat.FAST(image, 300)
    cv2.integral(image)
    assert spare_bytes() == 0


def test_spare_memory_is_bounded_and_goes_when_recycling_is_turned_off(image):
    results = [cv2.gpufeat.integral(image) for _ in range(3)]
    cv2.gpufeat._setRoomForSpares(12 << 20)
    results.clear()
    assert spare_bytes() == 10 << 20
    cv2.gpufeat.setRecycleResults(False)
    cv2.gpufeat.integral(image)
    assert spare_bytes() == 0


@cuda_only
def test_a_dropped_gpumat_result_gives_its_memory_to_the_next(photo):
    image = cv2.cuda.GpuMat(photo)
    cv2.gpufeat.integral(image)
    with_one = cv2.gpufeat.deviceMemoryInUse()
    kept = cv2.gpufeat.integral(image)
    assert cv2.gpufeat.deviceMemoryInUse() == with_one
    cv2.gpufeat.releaseDeviceMemory()
    assert cv2.gpufeat.deviceMemoryInUse() >= 4 * photo.size
    cv2.gpufeat.integral(cv2.cuda.GpuMat(255 - photo))
    np.testing.assert_array_equal(kept.download(), cv2.integral(photo))
