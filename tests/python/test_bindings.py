"""What the bindings themselves promise: arguments, errors, threads and memory."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from support import assert_same_features, rows_of

import gpufeat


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
    assert_same_features(gpufeat.ORB.create(**settings).detectAndCompute(photo, None), expected)


def test_stock_and_extra_setters_reach_the_object(photo):
    orb = gpufeat.ORB.create()
    orb.setMaxFeatures(50)
    orb.setInputRange(0, 255)
    assert orb.getInputRange() == (0, 255)
    expected = gpufeat.ORB.create(50).detectAndCompute(photo, None)
    assert_same_features(orb.detectAndCompute(photo.astype(np.uint16), None), expected)


def test_a_cpp_error_arrives_with_its_message():
    features = gpufeat.DeviceFeatures()
    with pytest.raises(gpufeat.error) as raised:
        features.count(3)
    assert str(raised.value) == raised.value.err == "image is 3, but these DeviceFeatures hold 0 images"
    assert raised.value.code == cv2.Error.StsBadArg


def test_overflow_is_an_error(photo):
    features = gpufeat.ORB.create().detectAndComputeAsync(photo, None, gpufeat.DeviceFeatures(10))
    with pytest.raises(gpufeat.error, match=f"{features.total()} features, but .*capacity is 10"):
        features.download()


def test_an_address_is_taken_for_a_cuda_stream(photo):
    orb = gpufeat.ORB.create()
    orb.setBackend(gpufeat.BACKEND_OPENCL)
    for queue in (0, gpufeat.Queue(0)):
        with pytest.raises(
            gpufeat.error, match="queue is on CUDA, but setBackend or a DeviceScope chose OpenCL"
        ):
            orb.detectAsync(photo, queue=queue)


@pytest.mark.parametrize("queue", ["stream", -1, 0.5])
def test_a_senseless_queue_is_refused(photo, queue):
    with pytest.raises(gpufeat.error, match=r"queue is .*; it must be a Queue"):
        gpufeat.ORB.create().detectAsync(photo, queue=queue)


@pytest.mark.parametrize(
    ("kind", "argument"), [(gpufeat.Queue, "stream"), (gpufeat.DeviceFeatures, -1), (gpufeat.ORB, -1)]
)
def test_a_constructor_refuses_a_bad_argument(kind, argument):
    with pytest.raises(gpufeat.error, match="must be"):
        kind(argument)


def test_scopes_choose_the_device_and_the_queue_until_they_end(photo):
    with gpufeat.DeviceScope(gpufeat.BACKEND_AUTO, 99), pytest.raises(gpufeat.error, match="no device 99"):
        gpufeat.integral(photo)
    on_opencl = gpufeat.DeviceScope(gpufeat.BACKEND_OPENCL)
    with on_opencl, gpufeat.EnqueueScope(0), pytest.raises(gpufeat.error, match="queue is on CUDA"):
        gpufeat.integral(photo)
    np.testing.assert_array_equal(gpufeat.integral(photo), cv2.integral(photo))


def test_a_scope_belongs_to_its_asyncio_task(photo):
    async def works_on(device):
        with gpufeat.DeviceScope(gpufeat.BACKEND_AUTO, device):
            await asyncio.sleep(0)
            return gpufeat.sumElems(photo)

    async def both():
        return await asyncio.gather(works_on(0), works_on(99), return_exceptions=True)

    total, problem = asyncio.run(both())
    assert total == cv2.sumElems(photo)
    assert "no device 99" in str(problem)


def test_one_thread_may_change_a_collection_that_another_searches():
    matcher, query = gpufeat.BFMatcher(), np.ones((1, 128), np.float32)

    def refill():
        for _ in range(30):
            matcher.add(np.ones((20000, 128), np.float32))
            matcher.clear()

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(refill)
        while not changing.done():
            assert [match.distance for match in matcher.match(query)] in ([], [0])
        changing.result()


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
    orb, image = gpufeat.ORB.create(), photo.copy()
    assert not lets_another_thread_run(lambda: sum(range(1000)))
    assert lets_another_thread_run(lambda: orb.detectAndComputeArrays(image))


def test_threads_share_one_detector(photos):
    orb = gpufeat.ORB.create()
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

    orb = gpufeat.ORB.create()
    assert blocks_held_by(orb.detectAndCompute) > 300
    assert blocks_held_by(orb.detectAndComputeArrays) < 30
