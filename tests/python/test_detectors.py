"""Every form of a call gives what detectAndCompute gives for a NumPy array."""

import gc

import cv2
import numpy as np
import pytest
from support import (
    assert_same_features,
    cuda_only,
    each_container,
    each_detector_with,
    on_host,
    opencl_only,
    placed,
    rows_of,
)

each_describer = each_detector_with("detectAndComputeArrays")


@pytest.fixture(scope="module")
def mask(photo):
    left_half = np.zeros_like(photo)
    left_half[:, :160] = 255
    return left_half


@each_detector_with("detect")
def test_is_an_instance_of_the_stock_class(detector):
    assert isinstance(detector, getattr(cv2, type(detector).__name__))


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
    assert detector.detectAndComputeArrays(blank) == (None, None)


@each_describer
@each_container
def test_enqueue(detector, container, photos):
    images = [placed(photo, container) for photo in photos]
    expected = [detector.detectAndCompute(photo, None) for photo in photos]
    features = cv2.gpufeat.DeviceFeatures(5000)
    detector.detectAndComputeAsync(images, None, features)
    assert features.imageCount() == 2
    assert_same_features(features.download(image=1), expected[1])
    assert_same_features(detector.detectAndComputeAsync(images[0], None, features).download(), expected[0])
    assert detector.detectAsync(images[0]).count() == len(expected[0][0])


def assert_views_hold(views, expected):
    points, descriptors, summary = (on_host(view) for view in views)
    count = len(expected[0])
    assert summary.tolist() == [[count, cv2.gpufeat.FEATURES_COMPLETE]]
    assert_same_features((points[:count], descriptors[:count]), expected)


@each_describer
@opencl_only
def test_enqueue_on_opencvs_opencl_queue(detector, photo):
    image = placed(photo, cv2.UMat)
    queue = cv2.gpufeat.Queue.openCL()
    assert queue.backend() == cv2.gpufeat.BACKEND_OPENCL
    features = detector.detectAndComputeAsync(image, queue=queue)
    assert_views_hold(features.viewUMat(), detector.detectAndCompute(photo, None))


@each_describer
@cuda_only
@pytest.mark.parametrize("by_address", [False, True])
@pytest.mark.parametrize("wrapped", [False, True])
def test_enqueue_on_a_stream(detector, photo, by_address, wrapped):
    image, stream = cv2.cuda.GpuMat(photo), cv2.cuda.Stream()
    queue = stream.cudaPtr() if by_address else stream
    features = detector.detectAndComputeAsync(image, queue=cv2.gpufeat.Queue(queue) if wrapped else queue)
    stream.waitForCompletion()
    expected = detector.detectAndCompute(photo, None)
    assert_views_hold(features.viewGpuMat(), expected)
    assert_same_features(features.download(cv2.cuda.GpuMat()), expected)


@cuda_only
def test_a_queue_keeps_its_stream_alive(photo):
    queue = cv2.gpufeat.Queue(cv2.cuda.Stream())
    gc.collect()
    orb = cv2.gpufeat.ORB.create()
    assert orb.detectAsync(photo, queue=queue).count() == len(orb.detect(photo))
