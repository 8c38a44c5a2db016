"""What the bindings themselves promise: arguments, errors, threads and memory."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from support import assert_same_features, rows_of


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"nfeatures": 300, "scaleFactor": 1.5, "WTA_K": 3, "scoreType": cv2.ORB_FAST_SCORE, "patchSize": 21},
    ],
)
def test_orb_equals_stock(photo, settings):
    points, descriptors = cv2.ORB.create(**settings).detectAndCompute(photo, None)
    rows = rows_of(points)
    order = np.lexsort((rows[:, 0], rows[:, 1], rows[:, 5]))
    expected = [points[i] for i in order], descriptors[order]
    assert_same_features(cv2.gpufeat.ORB.create(**settings).detectAndCompute(photo, None), expected)


def test_stock_and_extra_setters_reach_the_object(photo):
    orb = cv2.gpufeat.ORB.create()
    orb.setMaxFeatures(50)
    orb.setInputRange(0, 255)
    assert orb.getInputRange() == (0, 255)
    expected = cv2.gpufeat.ORB.create(50).detectAndCompute(photo, None)
    assert_same_features(orb.detectAndCompute(photo.astype(np.uint16), None), expected)


def test_a_cpp_error_arrives_with_its_message():
    features = cv2.gpufeat.DeviceFeatures()
    with pytest.raises(cv2.error) as raised:
        features.count(3)
    assert raised.value.err == "image is 3, but these DeviceFeatures hold 0 images"
    assert raised.value.code == cv2.Error.StsBadArg


def test_overflow_is_an_error(photo):
    features = cv2.gpufeat.ORB.create().detectAndComputeAsync(photo, None, cv2.gpufeat.DeviceFeatures(10))
    with pytest.raises(cv2.error, match=f"{features.count()} features, but .*capacity is 10"):
        features.download()


def test_an_address_is_taken_for_a_cuda_stream(photo):
    orb = cv2.gpufeat.ORB.create()
    orb.setBackend(cv2.gpufeat.BACKEND_OPENCL)
    for queue in (0, cv2.gpufeat.Queue(0)):
        with pytest.raises(cv2.error, match="queue is on CUDA, but setBackend chose OpenCL"):
            orb.detectAsync(photo, queue=queue)


@pytest.mark.parametrize("queue", ["stream", -1, 0.5])
def test_a_senseless_queue_is_refused(photo, queue):
    with pytest.raises(cv2.error, match=r"'queue' must be a gpufeat\.Queue"):
        cv2.gpufeat.ORB.create().detectAsync(photo, queue=queue)


@pytest.mark.parametrize(("kind", "argument"), [(cv2.gpufeat.Queue, None), (cv2.gpufeat.DeviceFeatures, -1)])
def test_a_constructor_refuses_a_bad_argument(kind, argument):
    with pytest.raises((cv2.error, SystemError)) as raised:
        kind(argument)
    # OpenCV's generator reports a constructor's error as the cause of a SystemError.
    assert isinstance(raised.value.__cause__ or raised.value, cv2.error)


def test_without_a_driver_cv2_imports_and_a_call_says_what_to_install(tmp_path):
    hidden = {"OCL_ICD_VENDORS": str(tmp_path), "CUDA_VISIBLE_DEVICES": ""}
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("OCL_", "GPUFEAT_"))}
    program = "import cv2, numpy; cv2.gpufeat.ORB.create().detect(numpy.zeros((99, 99), 'u1'))"
    result = subprocess.run(
        [sys.executable, "-c", program], env=kept | hidden, capture_output=True, text=True
    )
    assert "gpufeat has no device to run on" in result.stderr
    assert "install" in result.stderr


def lets_another_thread_run(work):
    """With switching off, the other thread runs only if `work` gives up the interpreter's lock."""
    start, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(start.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        start.set()
        for _ in range(1000):
            work()
            if ran:
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_calls_release_the_gil(photo):
    orb, image = cv2.gpufeat.ORB.create(), photo.copy()
    assert not lets_another_thread_run(lambda: sum(range(1000)))
    assert lets_another_thread_run(lambda: orb.detectAndComputeArrays(image))


def test_threads_share_one_detector(photos):
    orb = cv2.gpufeat.ORB.create()
    expected = [orb.detectAndCompute(photo, None) for photo in photos]
    with ThreadPoolExecutor(4) as pool:
        for i, actual in enumerate(pool.map(orb.detectAndComputeArrays, photos * 8)):
            assert_same_features(actual, expected[i % 2])


def test_arrays_make_no_object_for_each_point(photo):
    def blocks_held_by(call):
        call(photo, None)
        before = sys.getallocatedblocks()
        points, _ = call(photo, None)
        assert len(points) > 300
        return sys.getallocatedblocks() - before

    orb = cv2.gpufeat.ORB.create()
    assert blocks_held_by(orb.detectAndCompute) > 300
    assert blocks_held_by(orb.detectAndComputeArrays) < 10
