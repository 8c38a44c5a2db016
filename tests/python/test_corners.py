import cv2
import numpy as np
from support import each_container, on_host, placed, rows_of

import gpufeat


def assert_near(actual, stock):
    np.testing.assert_allclose(on_host(actual), stock, rtol=0, atol=1e-5 * np.abs(stock).max())


@each_container
def test_responses_agree_with_stock(photo, container):
    image = placed(photo, container)
    assert_near(gpufeat.cornerHarris(image, 2, 3, 0.04), cv2.cornerHarris(photo, 2, 3, 0.04))
    stock = cv2.cornerMinEigenVal(photo, 5)
    assert_near(gpufeat.cornerMinEigenVal(image, 5), stock)
    assert_near(gpufeat.cornerMinEigenVal(image, 5, 3, cv2.BORDER_DEFAULT, gpufeat.Queue()), stock)
    response = gpufeat.CornerResponse.create(gpufeat.CORNER_MIN_EIGENVALUE, blockSize=5)
    assert_near(response.compute(image), stock)
    xx, xy, yy = map(on_host, response.gradientProducts(image))
    assert_near(xx * yy - xy * xy - 0.04 * (xx + yy) ** 2, cv2.cornerHarris(photo, 5, 3, 0.04))


@each_container
def test_good_features_equal_stock(photo, container):
    image, everywhere = placed(photo, container), placed(np.ones_like(photo), container)
    stock, qualities = cv2.goodFeaturesToTrackWithQuality(photo, 50, 0.01, 10, None)
    corners = gpufeat.goodFeaturesToTrack(image, 50, 0.01, 10)
    assert isinstance(corners, container)
    np.testing.assert_array_equal(on_host(corners), stock, strict=True)
    assert_near(gpufeat.goodFeaturesToTrackWithQuality(image, 50, 0.01, 10, everywhere)[1], qualities)
    features = gpufeat.goodFeaturesToTrackAsync(
        image, gpufeat.DeviceFeatures(), 50, 0.01, 10, everywhere, 3, 3, False, 0.04, gpufeat.Queue()
    )
    np.testing.assert_array_equal(rows_of(features.download()[0])[:, :2], stock[:, 0])


@each_container
def test_new_corners_keep_away_from_tracked_ones(photo, container):
    stock = cv2.goodFeaturesToTrack(photo, 50, 0.01, 10)
    image, tracked = placed(photo, container), placed(stock[:30], container)
    fresh, _ = gpufeat.goodFeaturesAwayFrom(image, tracked, 20, 0.01, 10)
    np.testing.assert_array_equal(on_host(fresh), stock[30:])
    keypoints = gpufeat.GFTTDetector.create(20, 0.01, 10).detectAwayFrom(image, tracked)
    np.testing.assert_array_equal(rows_of(keypoints)[:, :2], stock[30:, 0])


def test_a_blank_image_gives_none_as_in_stock(photo):
    assert gpufeat.goodFeaturesToTrack(np.zeros_like(photo), 50, 0.01, 10) is None
