import cv2
import numpy as np
from support import each_container, on_host, placed

import gpufeat


@each_container
def test_integrals_equal_stock(photo, container):
    image = placed(photo, container)
    np.testing.assert_array_equal(on_host(gpufeat.integral(image)), cv2.integral(photo), strict=True)
    for ours, stock in zip(gpufeat.integral2(image), cv2.integral2(photo), strict=False):
        np.testing.assert_array_equal(on_host(ours), stock, strict=True)
    np.testing.assert_array_equal(on_host(gpufeat.columnSum(image)), photo.cumsum(axis=0))


@each_container
def test_spectrum_products_equal_stock(photos, container):
    a, b = (cv2.dft(np.float32(photo)) for photo in photos)
    stock = cv2.mulSpectrums(a, b, 0, conjB=True)
    a, b = placed(a, container), placed(b, container)
    np.testing.assert_array_equal(on_host(gpufeat.mulSpectrums(a, b, 0, conjB=True)), stock)
    scaled = gpufeat.mulAndScaleSpectrums(a, b, 0, 0.5, conjB=True, queue=gpufeat.Queue())
    np.testing.assert_array_equal(on_host(scaled), stock / 2)


@each_container
def test_statistics(photo, container):
    inside = photo > 100
    image, mask = placed(photo, container), placed(np.uint8(inside), container)
    assert gpufeat.sumElems(image) == cv2.sumElems(photo)
    rows = gpufeat.statistics(image, which=gpufeat.STAT_COUNT | gpufeat.STAT_MIN, mask=mask)
    assert on_host(rows).tolist() == [[inside.sum()], [101]]
    mean, deviation = gpufeat.meanStdDev(image, mask=mask)
    np.testing.assert_allclose(
        [on_host(mean), on_host(deviation)], cv2.meanStdDev(photo, mask=np.uint8(inside))
    )
