"""The robust estimators beside cv2's, and the verifier."""

import pickle

import cv2
import numpy as np
import pytest
from support import assert_same, cuda_only, each_container, on_host, placed

import gpufeat

RNG = np.random.default_rng(2)
K = np.array([[800.0, 0, 320], [0, 800, 240], [0, 0, 1]])
AXIS, SHIFT = np.array([[0], [0], [0.1]]), np.array([[0.6], [0], [0.8]])
RIGHT = np.arange(200) >= 50


def views(depths):
    places = np.column_stack([RNG.uniform(-0.4, 0.4, (200, 2)), np.ones(200)]) * depths[:, None]
    first, second = (cv2.projectPoints(places, AXIS * i, SHIFT * i, K, None)[0] for i in (0.0, 1.0))
    second[~RIGHT] += RNG.uniform(20, 200, (50, 1, 2)) * [0.1, 1]
    return places, first, second


PLACES, FIRST, SECOND = views(RNG.uniform(4, 12, 200))
FLAT = views(np.full(200, 8.0))[1:]
CALLS = {
    "findHomography": (*FLAT, cv2.RANSAC, 1.0),
    "estimateAffine2D": FLAT,
    "estimateAffinePartial2D": (*FLAT, None, cv2.RANSAC, 1.0, 500),
    "findFundamentalMat": (FIRST, SECOND, cv2.FM_RANSAC, 0.01, 0.99),
    "findEssentialMat": (FIRST, SECOND, K, cv2.RANSAC, 0.999, 0.01),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_model_and_the_mask_are_those_of_cv2(name):
    (ours, mask), (theirs, their_mask) = (getattr(library, name)(*CALLS[name]) for library in (gpufeat, cv2))
    np.testing.assert_array_equal(mask, their_mask, strict=True)
    np.testing.assert_allclose(ours * np.sign(np.sum(ours * theirs)), theirs, atol=1e-3, rtol=1e-3)


@each_container
@pytest.mark.parametrize("shape", [(-1, 2), (-1, 1, 2), (1, -1, 2)])
def test_points_come_in_any_shape(container, shape):
    points = (placed(np.float32(side).reshape(shape), container) for side in FLAT)
    assert_same(
        list(map(on_host, gpufeat.findHomography(*points, gpufeat.RANSAC))), gpufeat.findHomography(*FLAT, 8)
    )


def test_each_form_of_the_essential_matrix_and_its_pose():
    for cameras in [(K,), (800, (320, 240)), (K, None, K, np.zeros(5))]:
        essential, mask = gpufeat.findEssentialMat(FIRST, SECOND, *cameras)
        np.testing.assert_array_equal(mask.ravel(), RIGHT)
    for arguments, named in [
        ((essential, FIRST, SECOND, K), {}),
        ((essential, FIRST, SECOND), {"focal": 800, "pp": (320, 240)}),
        ((essential, FIRST, SECOND, K), {"distanceThresh": 100}),
        ((FIRST, SECOND, K, None, K, None), {}),
    ]:
        ours, theirs = (one.recoverPose(*arguments, **named, mask=mask.copy()) for one in (gpufeat, cv2))
        assert (len(ours), ours[0]) == (len(theirs), 150)
        translation = ours[3 if len(arguments) == 6 else 2]
        np.testing.assert_allclose(translation, SHIFT, atol=1e-4)


def test_a_distance_by_position_is_not_taken_for_a_focal_length():
    essential, camera = gpufeat.findEssentialMat(FIRST, SECOND, K)[0], K.copy()
    np.testing.assert_allclose(
        gpufeat.recoverPose(essential, FIRST, SECOND, camera, 100.0)[2], SHIFT, atol=1e-4
    )
    np.testing.assert_array_equal(camera, K)
    with pytest.raises(gpufeat.error, match="E is 0x0"):
        gpufeat.recoverPose(None, FIRST, SECOND, K)


def test_a_camera_pose():
    exists, axis, shift, inliers = gpufeat.solvePnPRansac(PLACES, SECOND, K.tolist(), None)
    assert exists
    np.testing.assert_allclose([axis, shift], [AXIS, SHIFT], atol=1e-4)
    np.testing.assert_array_equal(inliers, np.int32(np.argwhere(RIGHT)), strict=True)


def test_no_model_is_none():
    assert gpufeat.findHomography(np.zeros((9, 2)), np.zeros((9, 2)), gpufeat.RANSAC)[0] is None
    assert gpufeat.estimateAffine2D(from_=FIRST[:2], to=SECOND[:2])[0] is None


@pytest.mark.parametrize("index_type", [np.int32, np.int64, np.uint32])
def test_a_batch_of_pairs(index_type):
    matches = np.repeat(np.arange(200, dtype=index_type)[:, None], 2, axis=1)
    found = gpufeat.TwoViewVerifier(maxError=1).verify(
        [FIRST, SECOND, *FLAT],
        [(0, 1), (2, 3), (0, 3)],
        [matches, matches, matches[:0]],
        [640, 480, 800, 800, 320, 240],
    )
    kinds = gpufeat.PAIR_CALIBRATED, gpufeat.PAIR_PLANAR_OR_PANORAMIC, gpufeat.PAIR_DEGENERATE
    assert tuple(pair.kind for pair in found) == kinds
    copies = pickle.loads(pickle.dumps(found))
    np.testing.assert_array_equal(copies[0].inliers, matches[RIGHT])
    np.testing.assert_allclose(copies[0].t, SHIFT, atol=1e-4)
    assert (copies[2].inliers.shape, copies[2].F) == ((0, 2), None)


def test_from_images_to_a_model_with_one_wait(photo):
    features = gpufeat.ORB().detectAndComputeAsync([photo, photo[15:, 25:]], None, gpufeat.DeviceFeatures())
    tests = gpufeat.MatchFilter(0.8, mutual=True)
    matches = gpufeat.BFMatcher(gpufeat.NORM_HAMMING).matchFeaturesAsync(
        features, features, [(0, 1)], filter=tests
    )
    verifier = gpufeat.TwoViewVerifier(gpufeat.MODEL_HOMOGRAPHY)
    geometry = verifier.verifyAsync(features, features, matches)
    found = geometry.download()
    assert_same(geometry.downloadAll()[0].H, found.H)
    guided = verifier.matchGuidedAsync(features, features, geometry, gpufeat.NORM_HAMMING, filter=tests)
    assert guided.count() > len(found.inliers) > 50
    flat = np.float32(np.pad(features.downloadArrays(1)[0][:, :2], ((0, 0), (0, 1))))
    assert len(gpufeat.solvePnPRansacAsync(flat, features, matches, K, None).download().inliers) > 50


@cuda_only
def test_points_in_tensors():
    torch = pytest.importorskip("torch")
    found = gpufeat.findHomography(*(torch.from_numpy(side).cuda() for side in FLAT), gpufeat.RANSAC)
    assert_same([tensor.cpu().numpy() for tensor in found], gpufeat.findHomography(*FLAT, gpufeat.RANSAC))
