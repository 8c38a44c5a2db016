"""Each call of the matcher reaches C++ with its arguments, and gives stock's answer."""

import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat

STOCK = cv2.BFMatcher(cv2.NORM_HAMMING)
MATCHER = gpufeat.BFMatcher(cv2.NORM_HAMMING)


def fields(matches):
    assert len(matches) > 0
    return [(m.queryIdx, m.trainIdx, m.imgIdx, m.distance) for m in matches]


def fields_of_lists(lists):
    return fields([match for matches in lists for match in matches])


def stock_filtered(query, train, ratio, mask=None):
    lists = STOCK.knnMatch(query, train, 2, mask, compactResult=True)
    return fields(
        [two[0] for two in lists if len(two) == 1 or two[0].distance < np.float32(ratio) * two[1].distance]
    )


@pytest.fixture(scope="module")
def features(photos):
    return [gpufeat.ORB.create().detectAndComputeArrays(photo) for photo in photos]


@pytest.fixture(scope="module")
def descriptors(features):
    return [rows for _, rows in features]


def test_cross_check(descriptors):
    matcher = gpufeat.BFMatcher.create(cv2.NORM_HAMMING, crossCheck=True)
    expected = cv2.BFMatcher(cv2.NORM_HAMMING, True).match(*descriptors)
    assert fields(matcher.match(*descriptors)) == fields(expected)


@each_container
def test_stock_calls(container, descriptors):
    mask = np.random.default_rng(1).integers(0, 2, [len(rows) for rows in descriptors], np.uint8)
    query, train, placed_mask = (placed(array, container) for array in (*descriptors, mask))
    assert fields(MATCHER.match(query, train)) == fields(STOCK.match(*descriptors))
    expected = STOCK.knnMatch(*descriptors, k=3, mask=mask)
    assert fields_of_lists(MATCHER.knnMatch(query, train, k=3, mask=placed_mask)) == fields_of_lists(expected)
    expected = STOCK.radiusMatch(*descriptors, 70)
    assert sorted(fields_of_lists(MATCHER.radiusMatch(query, train, 70))) == sorted(fields_of_lists(expected))


@each_container
def test_collection(container, descriptors):
    stock, ours = cv2.BFMatcher(cv2.NORM_HAMMING), gpufeat.BFMatcher(cv2.NORM_HAMMING)
    stock.add(descriptors)
    ours.add([placed(rows, container) for rows in descriptors])
    actual = ours.knnMatch(placed(descriptors[1], container), k=2)
    assert fields_of_lists(actual) == fields_of_lists(stock.knnMatch(descriptors[1], k=2))


@each_container
def test_neighbours_as_arrays(container, descriptors):
    query, train = (placed(rows, container) for rows in descriptors)
    indices, distances = MATCHER.knnMatchAsync(query, train, 2)
    assert isinstance(indices, container)
    expected = np.float32(fields_of_lists(STOCK.knnMatch(*descriptors, 2)))
    np.testing.assert_array_equal(on_host(indices).ravel(), expected[:, 1])
    np.testing.assert_array_equal(on_host(distances).ravel(), expected[:, 3])
    counts = MATCHER.radiusMatchAsync(query, train, maxDistance=80, capacity=1)[2]
    assert on_host(counts).ravel().tolist() == [len(found) for found in STOCK.radiusMatch(*descriptors, 80)]


@each_container
def test_filtered_alone_and_in_batches(container, descriptors):
    images = [placed(rows, container) for rows in descriptors]
    assert fields(MATCHER.matchFiltered(*images)) == stock_filtered(*descriptors, 0.8)
    loose = gpufeat.MatchFilter()
    loose.ratio = 0.9
    expected = stock_filtered(descriptors[1], descriptors[0], 0.9)
    assert fields(MATCHER.matchFilteredBatch(images, images, [(0, 1), (1, 0)], loose)[1]) == expected
    on_device = MATCHER.matchFilteredAsync(images, images, [(0, 1), (1, 0)], filter=loose)
    assert (on_device.pairCount(), on_device.count(1)) == (2, len(expected))
    assert fields(on_device.download(1)) == expected


def test_one_array_is_one_image(descriptors):
    assert fields(MATCHER.matchFilteredAsync(*descriptors, [(0, 0)]).download()) == stock_filtered(
        *descriptors, 0.8
    )


def test_search_radius(features, descriptors):
    first, second = (points for points, _ in features)
    mask = np.linalg.norm(first[:, None, :2] - second[None, :, :2], axis=2) <= 40.3
    actual = MATCHER.matchFiltered(*descriptors, gpufeat.MatchFilter(searchRadius=40.3), first, second)
    assert fields(actual) == stock_filtered(*descriptors, 0.8, mask.astype(np.uint8))


def test_images_to_matches_on_the_device(photos, descriptors):
    found = gpufeat.ORB.create().detectAndComputeAsync(photos)
    matches = MATCHER.matchFeaturesAsync(found, found, [(0, 1)])
    expected = stock_filtered(*descriptors, 0.8)
    assert fields(matches.download()) == expected
    rows, summary = matches.copyToAsync()
    assert summary.tolist() == [[len(expected), gpufeat.FEATURES_COMPLETE]]
    assert rows[: len(expected), 1].tolist() == [train for _, train, _, _ in expected]


def test_mismatched_lengths_are_named(descriptors):
    with pytest.raises(gpufeat.error, match="trainDescriptors has rows of 16 CV_8UC1"):
        MATCHER.match(descriptors[0], descriptors[1][:, :16])
