"""FAST, and what ORB adds for a SLAM front end."""

import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed, rows_of

import gpufeat

TYPES = [
    cv2.FAST_FEATURE_DETECTOR_TYPE_5_8,
    cv2.FAST_FEATURE_DETECTOR_TYPE_7_12,
    cv2.FAST_FEATURE_DETECTOR_TYPE_9_16,
]


@each_container
@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("suppresses", [True, False])
def test_every_form_equals_stock(photo, container, kind, suppresses):
    expected = rows_of(cv2.FastFeatureDetector.create(5, suppresses, kind).detect(photo))
    assert len(expected) > 0
    image = placed(photo, container)
    fast = gpufeat.FastFeatureDetector.create(threshold=5, nonmaxSuppression=suppresses, type=kind)
    features = gpufeat.FAST(image, gpufeat.DeviceFeatures(), 5, suppresses, kind, gpufeat.Queue())
    for actual in (
        rows_of(fast.detect(image)),
        on_host(fast.detectArrays(image)),
        rows_of(fast.detectAsync([image, image]).download(image=1)[0]),
        rows_of(gpufeat.FAST(image, 5, suppresses, kind)),
        rows_of(features.download()[0]),
    ):
        np.testing.assert_array_equal(actual, expected, strict=True)


def test_a_senseless_threshold_is_refused(photo):
    with pytest.raises(gpufeat.error, match="threshold is 300"):
        gpufeat.FAST(photo, 300)


def test_spread_orb_fills_more_cells(photo):
    def filled_cells(orb):
        return {(point.pt[0] // 20, point.pt[1] // 24) for point in orb.detect(photo)}

    orb = gpufeat.ORB.create(1000)
    plain = filled_cells(orb)
    orb.setSpreadEvenly(True)
    assert orb.getSpreadEvenly()
    assert orb.getLowFastThreshold() == 7
    assert len(filled_cells(orb)) > len(plain)


@each_container
def test_orb_levels(photo, container):
    orb = gpufeat.ORB.create(scaleFactor=2, nlevels=3)
    assert list(orb.getLevelScales()) == [1, 2, 4]
    levels = orb.readLevels(placed(photo, container))
    assert [type(level) for level in levels] == [container] * 3
    np.testing.assert_array_equal(on_host(levels[0]), photo)
    halved = cv2.resize(photo, (160, 120), interpolation=cv2.INTER_LINEAR_EXACT)
    np.testing.assert_array_equal(on_host(levels[1]), halved)
