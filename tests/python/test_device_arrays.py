"""Other libraries' GPU arrays. The tests of each library need it installed, and CUDA."""

import gc
import pickle
import weakref

import cv2
import numpy as np
import pytest
from support import assert_same_features, cuda_only

import gpufeat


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
        for pair in zip(actual, expected, strict=False):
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


def followed_in_pyramids(image):
    before, after = (
        gpufeat.buildOpticalFlowPyramid(part, (21, 21), 2)[1] for part in (image[2:], image[:-2])
    )
    return gpufeat.calcOpticalFlowPyrLK(before, after, gpufeat.goodFeaturesToTrack(image, 50, 0.01, 5), None)[
        :2
    ]


def tracked(image):
    tracker = gpufeat.PointTracker(50)
    tracker.trackAsync(image[2:])
    return tracker.track(image[:-2]).points.tolist()


def matched_in_stereo(image):
    orb, pair = gpufeat.ORB(), [image[:, :-4], image[:, 4:]]
    return orb.matchStereoAsync(*pair, orb.detectAndComputeAsync(pair))


POINTS = np.float32([[50, 60], [200, 100], [120.5, 180]])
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
    "affine": lambda image: gpufeat.warpAffine(image, [[1, 0.1, 2.5], [0, 1, -4]], (300, 200)),
    "remap": lambda image: gpufeat.remap(image, POINTS.reshape(1, 3, 2), None, cv2.INTER_LINEAR),
    "resize": lambda image: gpufeat.resize(image, (100, 90), interpolation=cv2.INTER_AREA),
    "flow": lambda image: gpufeat.calcOpticalFlowPyrLK(image[2:], image[:-2], POINTS, None),
    "flow in pyramids": followed_in_pyramids,
    "tracker": tracked,
    "stereo": matched_in_stereo,
    "mean shift": lambda image: gpufeat.MeanShift.create(4, 6, 30).segment(
        image[:, :300].reshape(240, -1, 3)
    ),
    "disparity": lambda image: gpufeat.reprojectImageTo3D(image, np.eye(4)),
    "match": lambda image: gpufeat.BFMatcher(cv2.NORM_HAMMING).match(image[:50, :32], image[:, 1:33]),
    "lists of matches": lambda image: gpufeat.BFMatcher().knnMatch(image[:50, :128], image[:, 1:129], 2),
    "many levels": lambda image: gpufeat.ORB.create(nlevels=10).readLevels(image),
    "one for a list": lambda image: gpufeat.BFMatcher().matchFilteredBatch(image[:50], image, [(0, 0)]),
    "matches as arrays": lambda image: gpufeat.BFMatcher().matchArrays(image[:50, :128], image[:, 1:129]),
    "batch as arrays": lambda image: gpufeat.ORB().detectAndComputeBatchArrays(image.reshape(2, 120, 320)),
    "given keypoints": lambda image: gpufeat.SIFT().computeArrays(image, gpufeat.SIFT().detectArrays(image)),
    "no features": lambda image: gpufeat.ORB().detectAndComputeArrays(image[:20, :20]),
    "no matches": lambda image: gpufeat.BFMatcher().radiusMatchArrays(image[:5, :32], image[:, 1:33], 0),
    "strided": lambda image: gpufeat.integral(image[:, ::2].T),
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
    assert_same_results(library, orb.detectArrays(library.send(colour)[..., 0]), orb.detectArrays(photo))
    with pytest.raises(gpufeat.error, match="channels must be last"):
        orb.detect(library.send(colour.transpose(2, 0, 1)))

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
    assert orb.detectAndCompute(library.send(0 * photo), None) == ((), None)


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
    assert pickle.loads(pickle.dumps(matcher)).match(photo[7:8])[0].trainIdx == 7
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
def test_another_queue_stays_in_order_with_the_current_stream(library, photo):
    other = library.new_stream()
    with library.on(library.new_stream()):
        assert_same_results(library, gpufeat.integral(late(library, photo), queue=other), cv2.integral(photo))
        image = library.send(photo)
        with library.on(other):
            library.stall()
        assert_same_results(library, gpufeat.integral(255 - image, queue=other), cv2.integral(255 - photo))


@cuda_only
def test_host_and_device_arrays_mix(library, photo):
    expected = gpufeat.matchTemplate(photo, photo[10:26, 20:36], cv2.TM_CCORR_NORMED)
    actual = gpufeat.matchTemplate(photo, library.send(photo[10:26, 20:36]), cv2.TM_CCORR_NORMED)
    assert_same_results(library, actual, expected)
    matcher = gpufeat.BFMatcher()
    with library.on(library.new_stream()):
        matcher.add(late(library, photo))
    assert matcher.match(photo[7:8])[0].trainIdx == 7
    with pytest.raises(gpufeat.error, match="images has arrays on the host and on a GPU"):
        gpufeat.ORB().detect([photo, library.send(photo)])


@cuda_only
def test_a_tensor_may_need_gradients_be_negated_lazily_or_be_on_the_host(photo):
    library = Torch()
    torch, floats = library.module, np.float32(photo)
    tracked = library.send(floats).requires_grad_()
    assert gpufeat.sumElems(tracked) == gpufeat.sumElems(floats)
    with pytest.raises(gpufeat.error, match="cannot be written"):
        gpufeat.cornerHarris(tracked, 2, 3, 0.04, tracked)
    assert gpufeat.sumElems(torch._neg_view(tracked.detach())) == gpufeat.sumElems(-floats)
    assert_same_results(library, gpufeat.integral(torch.from_numpy(photo)), cv2.integral(photo))
    for unusable in tracked.bfloat16(), tracked.detach().to_sparse(), tracked.to("meta"):
        with pytest.raises(gpufeat.error, match=r"^src "):
            gpufeat.sumElems(unusable)


class Jax:
    def __init__(self):
        jax = pytest.importorskip("jax")
        self.kind, self.send, self.fetch = jax.Array, jax.numpy.array, np.asarray


@cuda_only
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_jax_arrays_go_in_and_come_out(photo, call):
    library = Jax()
    assert_same_results(library, call(library.send(255 - photo) ^ 255), call(photo))


@cuda_only
def test_a_jax_array_is_never_written(photo):
    image = Jax().send(photo)
    with pytest.raises(gpufeat.error, match="cannot be written"):
        gpufeat.meanShiftFiltering(image, 2, 20, image)


def test_jax_arrays_on_the_host_stay_there(photo):
    jax = pytest.importorskip("jax")
    host = jax.devices("cpu")[0]
    sums, squares = gpufeat.integral2(jax.device_put(photo, host))
    assert sums.devices() == {host}
    np.testing.assert_array_equal(np.asarray(squares), cv2.integral2(photo)[1], strict=True)
