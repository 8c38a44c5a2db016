"""Every form of a call gives what detectAndCompute gives for a NumPy array."""

import numpy as np
import pytest
from support import (
    assert_same_features,
    each_container,
    each_detector_with,
    placed,
    rows_of,
)

import gpufeat

each_describer = each_detector_with("detectAndComputeBatch")


@pytest.fixture(scope="module")
def mask(photo):
    left_half = np.zeros_like(photo)
    left_half[:, :160] = 255
    return left_half


@each_detector_with("detect")
@each_container
def test_detect(detector, container, photos, mask):
    expected = [rows_of(detector.detect(photo, mask)) for photo in photos]
    assert 0 < expected[0][:, 0].max() < 165
    images = [placed(photo, container) for photo in photos]
    placed_mask = placed(mask, container)
    np.testing.assert_array_equal(rows_of(detector.detect(images[0], placed_mask)), expected[0])
    np.testing.assert_array_equal(rows_of(detector.detect(images, [placed_mask] * 2)[1]), expected[1])


@each_describer
@each_container
def test_detect_and_compute(detector, container, photo, mask):
    for where in (None, mask):
        arguments = placed(photo, container), None if where is None else placed(where, container)
        expected = detector.detectAndCompute(photo, where)
        for call in (detector.detectAndCompute, detector.detectAndComputeArrays):
            actual = call(*arguments)
            assert isinstance(actual[1], container)
            assert_same_features(actual, expected)


@each_describer
@each_container
def test_compute(detector, container, photo):
    points = detector.detect(photo)
    expected = detector.compute(photo, points)
    assert_same_features(detector.compute(placed(photo, container), points), expected)
    listed = detector.compute([placed(photo, container)], [points])
    assert_same_features((listed[0][0], listed[1][0]), expected)


@each_describer
@each_container
def test_batch(detector, container, photos):
    points, descriptors = detector.detectAndComputeBatch([placed(photo, container) for photo in photos])
    for i, photo in enumerate(photos):
        assert isinstance(descriptors[i], container)
        assert_same_features((points[i], descriptors[i]), detector.detectAndCompute(photo, None))


@each_describer
def test_an_image_without_features(detector):
    blank = np.zeros((100, 100), np.uint8)
    assert detector.detectAndCompute(blank, None) == ((), None)
    assert [len(rows) for rows in detector.detectAndComputeArrays(blank)] == [0, 0]


@each_describer
@each_container
def test_enqueue(detector, container, photos):
    images = [placed(photo, container) for photo in photos]
    expected = [detector.detectAndCompute(photo, None) for photo in photos]
    features = gpufeat.DeviceFeatures(5000)
    detector.detectAndComputeAsync(images, None, features)
    assert features.imageCount() == 2
    assert_same_features(features.download(image=1), expected[1])
    assert_same_features(detector.detectAndComputeAsync(images[0], None, features).download(), expected[0])
    assert detector.detectAsync(images[0]).count() == len(expected[0][0])


@each_describer
def test_a_copy_has_the_valid_rows_and_then_zeros(detector, photo):
    expected = detector.detectAndCompute(photo, None)
    points, descriptors, summary = detector.detectAndComputeAsync(photo).copyToAsync()
    count = len(expected[0])
    assert summary.tolist() == [[count, gpufeat.FEATURES_COMPLETE], [count, len(points)]]
    assert_same_features((points[:count], descriptors[:count]), expected)
    assert not descriptors[count:].any()
