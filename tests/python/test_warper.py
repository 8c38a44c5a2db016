import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat

K = np.float32([[300, 0, 160], [0, 300, 120], [0, 0, 1]])
R = np.array([[0.96, 0, 0.28], [0, 1, 0], [-0.28, 0, 0.96]])
SIZE = (320, 240)
NEAREST = (cv2.INTER_NEAREST, cv2.BORDER_CONSTANT)
WARPER = gpufeat.Warper.create(gpufeat.Warper_SPHERICAL, 300)


def remapped(image, maps):
    return cv2.remap(image, *maps, cv2.INTER_NEAREST)


@each_container
def test_warps_equal_remap_on_the_maps(photo, container):
    roi, *maps = WARPER.buildMaps(SIZE, K, R)
    image = placed(photo, container)
    for warp in (WARPER.warp, WARPER.warpAsync):
        corner, warped = warp(image, K, R, *NEAREST)
        assert corner == roi[:2]
        assert isinstance(warped, container)
        np.testing.assert_array_equal(on_host(warped), remapped(photo, maps), strict=True)
    for warp in (WARPER.warpWithMask, WARPER.warpWithMaskAsync):
        _, _, mask = warp(image, K, R, *NEAREST)
        np.testing.assert_array_equal(on_host(mask), remapped(np.full_like(photo, 255), maps), strict=True)
    _, *maps = WARPER.buildMapsBackward(SIZE, K, R)
    for warp in (WARPER.warpBackward, WARPER.warpBackwardAsync):
        back = warp(warped, K, R, *NEAREST, SIZE)
        np.testing.assert_array_equal(on_host(back), remapped(on_host(warped), maps), strict=True)


@each_container
def test_maps_agree_with_points(container):
    left, top, width, height = WARPER.warpRoi(SIZE, K, R)
    _, xmap, ymap = WARPER.buildMapsAsync(SIZE, K, R, like=placed(K, container))
    assert (type(xmap), on_host(xmap).shape) == (container, (height, width))
    pixel = WARPER.warpPointBackward((left + 100, top + 50), K, R)
    np.testing.assert_allclose([on_host(xmap)[50, 100], on_host(ymap)[50, 100]], pixel, atol=0.01)
    np.testing.assert_allclose(WARPER.warpPoint(pixel, K, R), (left + 100, top + 50), atol=0.01)


def test_translation_moves_the_plane():
    warper = gpufeat.Warper.create(gpufeat.Warper_PLANE, 100)
    warper.setTranslation((1, 2, 0))
    assert warper.getTranslation() == (1, 2, 0)
    np.testing.assert_allclose(warper.warpPoint((160, 120), K, np.eye(3)), (100, 200), atol=0.01)


def test_a_singular_camera_is_refused():
    with pytest.raises(gpufeat.error, match="K is singular"):
        WARPER.warpRoi(SIZE, np.zeros((3, 3)), R)
