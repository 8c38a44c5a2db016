"""Optical flow, sub-pixel corners, the tracker, and matching for SLAM."""

import copy
import platform

import cv2
import numpy as np
import pytest
from support import assert_same, each_container, on_host, placed

import gpufeat

CRITERIA = cv2.TermCriteria_COUNT + cv2.TermCriteria_EPS, 30, 0.01
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="cv2 rounds otherwise on this processor")


def shifted(image, x, y):
    matrix = np.float32([[1, 0, x], [0, 1, y]])
    return cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


@pytest.fixture(scope="module")
def later(photo):
    return shifted(photo, 3.25, -1.5)


@pytest.fixture(scope="module")
def corners(photo):
    return cv2.goodFeaturesToTrack(photo, 100, 0.01, 5).reshape(-1, 1, 2)


def assert_same_flow(actual, expected):
    points, status, errors = map(on_host, actual)
    found = expected[1].ravel() == 1
    assert found.mean() > 0.8
    assert_same((points, status), (expected[0], expected[1].reshape(-1, 1)))
    np.testing.assert_allclose(errors.ravel()[found], expected[2].ravel()[found], rtol=1e-5)


@on_x86
@each_container
@pytest.mark.parametrize("shape", [(-1, 1, 2), (-1, 2)])
def test_flow_is_cv2s_bit_for_bit(photo, later, corners, container, shape):
    points = np.float32([*corners, [[-40, 9]], [[319.5, 0]]]).reshape(shape)
    actual = gpufeat.calcOpticalFlowPyrLK(*(placed(a, container) for a in (photo, later, points)), None)
    assert type(actual[0]) is container
    assert_same_flow(actual, cv2.calcOpticalFlowPyrLK(photo, later, points, None))


@on_x86
def test_flow_takes_colour_and_refines_guesses_in_place(photo, later, corners):
    images = [np.dstack([image, 255 - image, image // 2]) for image in (photo, later)]
    options = dict(winSize=(15, 9), maxLevel=1, criteria=(1, 3, 0), flags=cv2.OPTFLOW_USE_INITIAL_FLOW)
    guesses = corners + 2
    actual = gpufeat.calcOpticalFlowPyrLK(*images, corners, guesses, **options)
    assert actual[0] is guesses
    assert_same_flow(actual, cv2.calcOpticalFlowPyrLK(*images, corners, corners + 2, **options))


def test_pyramids_give_the_flow_of_their_images(photo, later, corners):
    before = gpufeat.FlowPyramid()
    assert gpufeat.buildOpticalFlowPyramid(photo, (21, 21), 9, before) == (3, before)
    after = gpufeat.buildOpticalFlowPyramid(later, (21, 21), 3)[1]
    expected = gpufeat.calcOpticalFlowPyrLK(photo, later, corners, None)
    assert_same_flow(gpufeat.calcOpticalFlowPyrLK(before, after, corners, None), expected)


def test_no_points_have_no_flow(photo):
    for none in None, np.zeros((0, 2), np.float32):
        assert gpufeat.calcOpticalFlowPyrLK(photo, photo, none, None) == (None, None, None)


@each_container
def test_corners_are_refined_as_by_cv2(photo, corners, container):
    expected = cv2.cornerSubPix(photo, corners.copy(), (5, 5), (-1, -1), CRITERIA)
    actual = gpufeat.cornerSubPix(photo, placed(corners, container), (5, 5), (-1, -1), CRITERIA)
    assert np.median(abs(expected - corners)) > 0.1
    assert (np.linalg.norm(on_host(actual) - expected, axis=2) <= 0.01).mean() >= 0.99


def test_the_tracker_follows_its_points_and_finds_the_motion(photo, later):
    tracker = gpufeat.PointTracker(60, minDistance=10)
    tracker.setModel(gpufeat.MODEL_SIMILARITY)
    tracker.setMaxModelError(1)
    first, second = tracker.track(photo), tracker.track(later)
    assert (first.ids.ravel().tolist(), first.ages.any(), first.motion.H) == ([*range(60)], False, None)
    old = second.ages.ravel() == 1
    assert old.sum() > 50
    assert_same(second.previous[old], first.points[second.ids[old, 0]])
    assert_same(second.points[old], gpufeat.calcOpticalFlowPyrLK(photo, later, second.previous[old], None)[0])
    np.testing.assert_allclose(second.motion.H, [[1, 0, 3.25], [0, 1, -1.5], [0, 0, 1]], atol=0.1)
    assert not copy.copy(tracker).track(later).ages.any()


def test_every_way_to_give_a_stereo_frame_agrees(photo, later):
    mask = np.tri(*photo.shape, dtype=bool)
    expected = gpufeat.PointTracker(30).trackStereo(photo, later, mask)
    assert (expected.points[:, 0] < expected.points[:, 1] + 8).all()
    np.testing.assert_allclose(
        np.nanmedian(expected.right - expected.points, axis=0), (3.25, -1.5), atol=0.05
    )
    batch = gpufeat.PointTracker(30).trackBatch(np.stack([later, photo]), [None, mask], [photo, later])
    assert_same(batch[1], expected)
    tracker = gpufeat.PointTracker(30)
    tracker.trackAsync(photo, mask, later)
    assert_same(tracker.download(), [expected])


def test_the_tracker_outlasts_a_frame_of_another_size_and_a_blank_one(photo):
    tracker = gpufeat.PointTracker(20)
    tracker.track(photo)
    with pytest.raises(gpufeat.error, match=r"call reset\(\)"):
        tracker.track(photo[:99])
    assert tracker.track(photo).ages.sum() > 15
    tracker.reset()
    assert_same(tracker.track(0 * photo[:99]).points, np.zeros((0, 2), np.float32))


def test_stereo_matching_finds_a_known_disparity(photo):
    orb, pair = gpufeat.ORB(200), [photo, shifted(photo, -7.5, 0)]
    features = orb.detectAndComputeAsync(pair)
    left, right = (features.downloadArrays(image=side) for side in (0, 1))
    disparities, partners = (a.ravel() for a in orb.matchStereo(*pair, *left, *right))
    found = partners >= 0
    assert found.mean() > 0.3
    assert_same(np.isnan(disparities), ~found)
    assert np.median(abs(disparities[found] - 7.5)) < 0.2
    assert_same(orb.matchStereoAsync(*pair, features)[1][: len(found), 0], partners)
    assert (orb.matchStereo(*pair, *left, *right, filter=gpufeat.StereoFilter(-9, -1))[1] >= 0).mean() < 0.05


@pytest.mark.parametrize("columns", [3, 4, 6])
def test_windows_match_as_cv2_does_with_their_mask(photo, later, columns):
    features = gpufeat.ORB(200).detectAndComputeAsync([photo, later])
    (places, query), (points, train) = (features.downloadArrays(image=side) for side in (0, 1))
    windows = np.float32([(x, y, 20.5, 9.5, octave, octave + 1) for x, y, *_, octave in places])
    radii = windows[0, 2:4] if columns > 3 else windows[0, 2]
    mask = (abs(points[:, :2] - windows[:, None, :2]) <= radii).all(axis=2)
    if columns == 6:
        mask &= (points[:, 5] >= windows[:, 4:5]) & (points[:, 5] <= windows[:, 5:])
    expected = cv2.BFMatcher(cv2.NORM_HAMMING).match(query, train, np.uint8(mask))
    assert len(expected) > 100
    matcher, windows, tests = (
        gpufeat.BFMatcher(cv2.NORM_HAMMING),
        windows[:, :columns],
        gpufeat.MatchFilter(0),
    )
    assert_same(matcher.matchInWindows(query, windows, points, train, tests), expected)
    enqueued = matcher.matchInWindowsAsync(query, windows, features, filter=tests, image=1)
    assert_same(enqueued.downloadAll(), [expected])
