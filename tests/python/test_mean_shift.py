import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat

ONE_STEP = (cv2.TERM_CRITERIA_MAX_ITER, 1, 0)


@each_container
def test_one_step_moves_to_the_mean_of_similar_pixels(photo, container):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(np.int32(photo), 2, "edge"), (5, 5))
    kept = abs(windows - photo[..., None, None]) <= 20
    expected = np.uint8((windows * kept).sum((2, 3)) // kept.sum((2, 3)))
    image = placed(photo, container)
    filtered = gpufeat.meanShiftFiltering(image, 2, 20, criteria=ONE_STEP)
    np.testing.assert_array_equal(on_host(filtered), expected, strict=True)
    colours, positions = gpufeat.meanShiftProc(image, 2, 20, ONE_STEP, queue=gpufeat.Queue())
    np.testing.assert_array_equal(on_host(colours), expected)
    assert on_host(positions).shape == (*photo.shape, 2)


@each_container
def test_class_and_functions_segment_alike(photo, container):
    image = placed(photo, container)
    painted, labels = map(on_host, gpufeat.MeanShift.create(sp=4, sr=6, minsize=30).segment(image))
    assert labels.max() > 3
    assert np.bincount(labels.ravel()).min() >= 30
    np.testing.assert_array_equal(on_host(gpufeat.meanShiftSegmentation(image, 4, 6, 30)), painted)
    np.testing.assert_array_equal(on_host(gpufeat.meanShiftLabels(image, 4, 6, 30)), labels)


def test_a_refused_setting_changes_nothing():
    mean_shift = gpufeat.MeanShift.create(sp=4)
    with pytest.raises(gpufeat.error, match="sp is -1"):
        mean_shift.setSpatialRadius(-1)
    assert mean_shift.getSpatialRadius() == 4
