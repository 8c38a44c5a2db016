import cv2
import numpy as np
from support import each_container, on_host, placed

import gpufeat


@each_container
def test_equals_a_filter(photo, container):
    weights = np.arange(15, dtype=np.float32).reshape(3, 5)
    expected = cv2.filter2D(photo, cv2.CV_32F, weights, borderType=cv2.BORDER_CONSTANT)
    image = placed(photo, container)
    same = gpufeat.convolve(image, placed(weights, container), ccorr=True, sameSize=True)
    np.testing.assert_array_equal(on_host(same), expected, strict=True)
    turned = placed(cv2.flip(weights, -1), container)
    valid = gpufeat.convolve(image, turned, False, False, gpufeat.Queue())
    np.testing.assert_array_equal(on_host(valid), expected[1:-1, 2:-2], strict=True)
