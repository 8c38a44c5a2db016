import numpy as np
from support import each_container, on_host, placed

import gpufeat

Q = np.array([[1, 0, 0, -160.3], [0, 1, 0, -119.6], [0, 0, 0, 500], [0, 0, 8, 0.25]])


@each_container
def test_colours_run_from_blue_to_red(container):
    picture = gpufeat.drawColorDisp(placed(np.uint8([[0, 32, 64]]), container), 64)
    assert on_host(picture).tolist() == [[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]]


@each_container
def test_points(photo, container):
    y, x = np.indices(photo.shape)
    homogeneous = np.dstack([x, y, photo, np.ones_like(x)]) @ Q.T
    expected = homogeneous / homogeneous[..., 3:]
    disparity = placed(photo, container)
    np.testing.assert_allclose(on_host(gpufeat.reprojectImageToXYZW(disparity, Q)), expected, rtol=1e-5)
    expected[photo == photo.min(), 2] = 10000
    points = gpufeat.reprojectImageTo3D(disparity, Q, handleMissingValues=True)
    np.testing.assert_allclose(on_host(points), expected[..., :3], rtol=1e-5)
