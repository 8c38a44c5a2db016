"""The package rounds positions to 1/32 pixel, as cv2 4 does and cv2 5 does not.

So the positions here are whole 32nds, where both agree.
"""

import cv2
import numpy as np
import pytest
from support import assert_same, each_container, on_host, placed

import gpufeat

BACKWARD = np.array([[1.125, 0.25, -20.5], [-0.1875, 0.875, 9.03125], [0, 0, 1]])
SIZE = 300, 200
MAPS = np.float32(np.dstack([*np.meshgrid(*map(range, SIZE)), np.ones(SIZE[::-1])]) @ BACKWARD[:2].T)
BORDER = dict(borderMode=cv2.BORDER_CONSTANT, borderValue=(9, 200, 70))
CALLS = {
    "affine": lambda cv, a: cv.warpAffine(
        a, BACKWARD[:2], SIZE, flags=cv.INTER_LINEAR | cv.WARP_INVERSE_MAP, **BORDER
    ),
    "perspective": lambda cv, a: cv.warpPerspective(a, 2 * np.linalg.inv(BACKWARD), SIZE, **BORDER),
    "two maps": lambda cv, a: cv.remap(a, MAPS[..., 0], MAPS[..., 1], cv.INTER_LINEAR, **BORDER),
    "one map": lambda cv, a: cv.remap(a, MAPS, None, cv.INTER_LINEAR, borderMode=cv.BORDER_REFLECT),
    "fixed point": lambda cv, a: cv.remap(a, *cv2.convertMaps(MAPS, None, cv2.CV_16SC2), cv.INTER_LINEAR),
    "size": lambda cv, a: cv.resize(a, (411, 170)),
    "factors": lambda cv, a: cv.resize(a, None, fx=0.3, fy=0.4, interpolation=cv.INTER_AREA),
}


@each_container
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_it_is_within_1_of_cv2(photo, call, container):
    for image in photo, np.dstack([photo, photo[::-1], 255 - photo]):
        actual, expected = call(gpufeat, placed(image, container)), call(cv2, image)
        assert type(actual) is container
        np.testing.assert_allclose(np.int32(on_host(actual)), np.int32(expected), atol=1, rtol=0)


def test_a_matrix_may_be_a_list_and_the_image_its_own_output(photo):
    image = photo.copy()
    assert gpufeat.warpAffine(image, [[1, 0, 7], [0, 1, 0]], None, image, borderMode=cv2.BORDER_WRAP) is image
    assert_same(image, np.roll(photo, 7, axis=1))
