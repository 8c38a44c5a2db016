"""Other libraries' GPU arrays. The tests of each library need it installed, and CUDA."""

import gc
import weakref
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support import HAS_GPUMAT, assert_same_features, cuda_only

gpufeat = cv2.gpufeat


def described(shape, typestr="|u1", strides=None, address=4096):
    """An array with no memory behind it, for calls that must refuse it."""
    interface = {
        "shape": shape,
        "typestr": typestr,
        "strides": strides,
        "data": (address, False),
        "version": 3,
    }
    return SimpleNamespace(__cuda_array_interface__=interface)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (described((40, 30), strides=(60, 2)), "column stride of 2 bytes"),
        (described((40, 30), strides=(1, 40)), "column stride of 40 bytes"),
        (described((40, 30), strides=(-30, 1)), "row stride of -30 bytes"),
        (described((40, 30), strides=(0, 1)), "row stride of 0 bytes"),
        (described((40, 30, 3), strides=(30, 1, 1200)), "channel stride of 1200 bytes"),
        (described((3, 40, 30)), "channels last"),
        (described((2, 40, 30, 3)), "a batch must be a list"),
        (described((40, 30), "<i8"), "elements of int64"),
        (described((40, 30), "<f4", address=4098), "not aligned"),
    ],
)
def test_a_layout_that_is_no_matrix_is_refused_by_name(array, words):
    with pytest.raises(cv2.error, match=f"^src .*{words}"):
        gpufeat.integral(array)
    with pytest.raises(cv2.error, match=f"^image .*{words}"):
        gpufeat.ORB.create().detect(array)
    with pytest.raises(cv2.error, match=f"^masks .*{words}"):
        gpufeat.ORB.create().detectAndComputeBatch([], masks=[None, array])


@pytest.mark.skipif(HAS_GPUMAT, reason="needs a machine or a wheel without CUDA")
def test_without_cuda_a_gpu_array_is_refused():
    with pytest.raises(cv2.error, match="src is on a GPU that this cv2 cannot use"):
        gpufeat.integral(described((40, 30)))


def test_like_must_be_on_a_gpu(photo):
    with pytest.raises(cv2.error, match="like must be"):
        gpufeat.integral(photo, like=photo)


class Torch:
    def __init__(self):
        self.module = torch = pytest.importorskip("torch")
        self.kind, self.new_stream, self.on = torch.Tensor, torch.cuda.Stream, torch.cuda.stream
        self.out_of_memory = torch.OutOfMemoryError

    def send(self, array):
        return self.module.tensor(np.ascontiguousarray(array), device="cuda")

    def fetch(self, array):
        return array.cpu().numpy()

    def stall(self):
        self.module.cuda._sleep(10**8)

    def is_busy(self, stream):
        return not stream.query()


class Cupy:
    def __init__(self):
        self.module = cupy = pytest.importorskip("cupy")
        self.kind, self.send, self.fetch = cupy.ndarray, cupy.array, cupy.asnumpy
        self.out_of_memory = cupy.cuda.memory.OutOfMemoryError
        body = "for (long long start = clock64(); clock64() - start < 100000000;) {}"
        self._stall = cupy.RawKernel(f'extern "C" __global__ void stall() {{ {body} }}', "stall")

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def on(self, stream):
        return stream

    def stall(self):
        self._stall((1,), (1,), ())

    def is_busy(self, stream):
        return not stream.done


@pytest.fixture(params=[Torch, Cupy])
def library(request):
    return request.param()


def late(library, array):
    """A copy that is filled only after a delay on the current stream."""
    ready, copy = library.send(array), library.send(np.zeros_like(array))
    library.stall()
    copy[...] = ready
    return copy


def assert_same_results(library, actual, expected):
    if isinstance(expected, tuple):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected):
            assert_same_results(library, *pair)
    elif isinstance(expected, np.ndarray):
        assert isinstance(actual, library.kind)
        np.testing.assert_array_equal(library.fetch(actual), expected, strict=True)
    elif isinstance(expected, cv2.KeyPoint):
        assert actual.pt == expected.pt
    elif isinstance(expected, cv2.DMatch):
        assert (actual.queryIdx, actual.trainIdx) == (expected.queryIdx, expected.trainIdx)
    else:
        assert actual == expected


def matched_with_kept_templates(image):
    matcher = gpufeat.TemplateMatcher.create()
    matcher.setTemplates([image[10:26, 20:36], image[50:60, 50:70]])
    return matcher.matchAll(image)


CAMERA = np.float32([[300, 0, 160], [0, 300, 120], [0, 0, 1]]), np.eye(3, dtype=np.float32)
CALLS = {
    "orb": lambda image: gpufeat.ORB.create().detectAndComputeArrays(image),
    "sift": lambda image: gpufeat.SIFT.create().detectAndCompute(image, None),
    "batch": lambda image: gpufeat.ORB.create().detectAndComputeBatch([image, image[5:, 7:]]),
    "mask": lambda image: gpufeat.FastFeatureDetector.create().detectArrays(image, mask=image),
    "good features": lambda image: gpufeat.goodFeaturesToTrack(image, 100, 0.01, 5),
    "harris": lambda image: gpufeat.cornerHarris(image, 3, 3, 0.04),
    "integral": lambda image: gpufeat.integral2(image),
    "statistics": lambda image: (gpufeat.meanStdDev(image), gpufeat.sumElems(image)),
    "template": lambda image: gpufeat.matchTemplate(image, image[10:26, 20:36], cv2.TM_CCOEFF_NORMED),
    "templates": matched_with_kept_templates,
    "warp": lambda image: gpufeat.Warper.create(scale=300).warp(image, *CAMERA, cv2.INTER_LINEAR, 0),
    "mean shift": lambda image: gpufeat.MeanShift.create(4, 6, 30).segment(
        image[:, :300].reshape(240, -1, 3)
    ),
    "disparity": lambda image: gpufeat.reprojectImageTo3D(image, np.eye(4)),
    "match": lambda image: gpufeat.BFMatcher(cv2.NORM_HAMMING).match(image[:50, :32], image[:, 1:33]),
    "lists of matches": lambda image: gpufeat.BFMatcher().knnMatch(image[:50, :128], image[:, 1:129], 2),
    "many levels": lambda image: gpufeat.ORB.create(nlevels=10).readLevels(image),
    "one for a list": lambda image: gpufeat.BFMatcher().matchFilteredBatch(image[:50], image, [(0, 0)]),
    "neighbours": lambda image: gpufeat.BFMatcher().knnMatchAsync(image[:50, :128], image[:, 1:129], 2),
}


@cuda_only
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_call_works_on_the_current_stream_and_returns_the_callers_kind(library, photo, call):
    expected = call(photo)
    assert_same_results(library, call(library.send(photo)), expected)
    with library.on(library.new_stream()):
        assert_same_results(library, call(late(library, photo)), expected)


@cuda_only
def test_views_of_rows_are_read_and_written_in_place(library, photo):
    colour = cv2.merge([photo, photo[::-1], 255 - photo])
    orb = gpufeat.ORB.create()
    for view in (np.s_[3:201, 5:300], np.s_[::2], np.s_[..., :]):
        expected = orb.detectAndComputeArrays(colour[view])
        assert_same_results(library, orb.detectAndComputeArrays(library.send(colour)[view]), expected)
    with pytest.raises(cv2.error, match="image has a column stride of 3 bytes"):
        orb.detect(library.send(colour)[..., 0])

    expected = np.full((250, 330), -1, np.int32)
    whole = library.send(expected)
    part = whole[2:243, 3:324]
    assert gpufeat.integral(library.send(photo), part) is part
    expected[2:243, 3:324] = cv2.integral(photo)
    assert_same_results(library, whole, expected)


@cuda_only
def test_like_places_the_results_of_a_call_without_arrays(library, photo):
    warper = gpufeat.Warper.create(scale=300)
    maps = warper.buildMaps((320, 240), *CAMERA, like=library.send(photo))
    assert_same_results(library, maps, warper.buildMaps((320, 240), *CAMERA))


@cuda_only
def test_a_bool_mask_selects_and_an_empty_result_is_none(library, photo):
    orb, image = gpufeat.ORB.create(), library.send(photo)
    expected = orb.detectAndComputeArrays(photo, np.uint8(photo > 99))
    assert_same_results(library, orb.detectAndComputeArrays(image, library.send(photo > 99)), expected)
    assert orb.detectAndComputeArrays(library.send(0 * photo)) == (None, None)


@cuda_only
def test_enqueue_only_calls_do_not_wait(library, photo):
    orb, features, stream = gpufeat.ORB.create(), gpufeat.DeviceFeatures(), library.new_stream()

    def enqueue(image):
        orb.detectAndComputeAsync(image, None, features)
        return gpufeat.integral(image, -1, stream), features.copyToAsync(like=image)

    with library.on(stream):
        enqueue(late(library, photo))
        stream.synchronize()
        sums, (points, descriptors, summary) = enqueue(late(library, photo))
        assert library.is_busy(stream)
        assert_same_results(library, sums, cv2.integral(photo))
        count = int(summary[0, 0])
        found = library.fetch(points[:count]), library.fetch(descriptors[:count])
    assert_same_features(found, orb.detectAndCompute(photo, None))


@cuda_only
def test_results_outlive_their_makers(library, photo):
    orb, image = gpufeat.ORB.create(), library.send(photo)
    expected = orb.detectAndComputeArrays(photo)
    results = orb.detectAndComputeArrays(image)
    features = orb.detectAndComputeAsync(image)
    copied, fetched = features.copyToAsync(like=image)[1], features.download(like=image)[1]
    matches = gpufeat.BFMatcher(cv2.NORM_HAMMING).matchFeaturesAsync(features, features, [(0, 0)])
    pairs, summary = matches.copyToAsync(like=image)
    orb.detectAndComputeAsync(library.send(255 - photo), None, features)
    del orb, image, features, matches
    gc.collect()
    gpufeat.releaseDeviceMemory()
    gpufeat.SIFT.create().detectAndComputeArrays(library.send(photo))
    assert_same_results(library, results, expected)
    assert_same_results(library, (copied[: len(fetched)], fetched), (expected[1], expected[1]))
    pairs = library.fetch(pairs[: int(summary[0, 0])])
    assert len(pairs) > 300
    np.testing.assert_array_equal(pairs[:, 0], pairs[:, 1])


@cuda_only
def test_an_array_lives_as_long_as_a_matcher_holds_it_and_no_longer(library, photo):
    matcher, train = gpufeat.BFMatcher(), library.send(photo)
    result = gpufeat.integral(train)
    matcher.add([train])
    train, result = weakref.ref(train), weakref.ref(result)
    assert result() is None
    assert train() is not None
    assert [match.trainIdx for match in matcher.match(library.send(photo[7:9]))] == [7, 8]
    del matcher
    assert train() is None


@cuda_only
def test_the_librarys_own_lack_of_memory_reaches_the_caller(library, photo):
    rows = library.send(np.zeros((2**16, 1), np.uint8))
    with pytest.raises(library.out_of_memory):
        gpufeat.BFMatcher().knnMatchAsync(rows, rows[:2], 2**24)
    assert_same_results(library, gpufeat.integral(library.send(photo)), cv2.integral(photo))


@cuda_only
def test_a_tensor_may_need_gradients_but_must_be_on_the_gpu(photo):
    library = Torch()
    floats = np.float32(photo)
    assert gpufeat.sumElems(library.send(floats).requires_grad_()) == gpufeat.sumElems(floats)
    with pytest.raises(cv2.error, match="src is a tensor on cpu"):
        gpufeat.sumElems(library.send(floats).cpu())


@cuda_only
def test_an_array_of_any_other_library_gives_a_gpumat(photo):
    held = cv2.cuda.GpuMat(photo)
    array = described(photo.shape, strides=(held.step, 1), address=held.cudaPtr())
    np.testing.assert_array_equal(gpufeat.integral(array).download(), cv2.integral(photo))
