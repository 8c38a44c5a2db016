"""The calls that are named ...Arrays hold what the stock calls' objects do."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from support import assert_same, rows_of

import gpufeat


def table_of(matches):
    assert len(matches) > 0
    return np.int32([(m.queryIdx, m.trainIdx, m.imgIdx) for m in matches]), np.float32(
        [m.distance for m in matches]
    )


@pytest.fixture(scope="module")
def descriptors(photos):
    return gpufeat.ORB().detectAndComputeBatchArrays(photos)[1]


def test_every_call_that_returns_objects_has_one():
    stubs = Path(gpufeat.__file__).with_name("_core.pyi").read_text()
    found = []
    for owner, body in re.findall(r"^(?:class (\w+)|(?=def ))(.*(?:\n .*|\n$)*)", stubs, re.M):
        for name in re.findall(r"def (\w+)\(.*\) -> .*tuple\[(?:KeyPoint|DMatch|TemplateMatch)", body):
            found.append(name)
            assert hasattr(getattr(gpufeat, owner, gpufeat), f"{name}Arrays"), f"{owner}.{name}"
    assert {"detect", "matchFilteredBatch", "download", "search", "FAST"} <= set(found)


@pytest.mark.parametrize("kind", [gpufeat.ORB, gpufeat.SIFT])
def test_keypoints(kind, photos):
    detector, photo = kind(), photos[0]
    points, described = detector.detectAndCompute(photo, None)
    assert type(points[0]) is cv2.KeyPoint
    rows = rows_of(points)
    assert_same(detector.detectArrays(photo), rows)
    assert_same(detector.compute(photo, np.array(points)[::2]), detector.compute(photo, points[::2]))
    assert detector.compute(photo, None) == ((), None)
    assert_same(detector.detectArrays(photos)[0], rows)
    assert_same(detector.computeArrays(photo, rows), (rows, detector.compute(photo, points)[1]))
    assert_same(detector.detectAndComputeAsync(photo).downloadArrays(), (rows, described))
    assert_same([part[0] for part in detector.detectAndComputeBatchArrays(photos)], (rows, described))


def test_matches(descriptors):
    matcher = gpufeat.BFMatcher(gpufeat.NORM_HAMMING)
    assert type(matcher.match(*descriptors)[0]) is cv2.DMatch
    assert_same(matcher.matchArrays(*descriptors), table_of(matcher.match(*descriptors)))
    assert_same(
        matcher.radiusMatchArrays(*descriptors, 70), table_of(sum(matcher.radiusMatch(*descriptors, 70), ()))
    )
    filtered = table_of(matcher.matchFiltered(*descriptors))
    assert_same(matcher.matchFilteredArrays(*descriptors), filtered)
    batch = matcher.matchFilteredBatchArrays(descriptors, descriptors, np.array([(1, 0), (0, 1)]))
    assert_same(batch[0][1][:, :2], filtered[0][:, :2])
    assert_same(batch[1][1], filtered[1])
    assert_same(matcher.matchFilteredAsync(*descriptors, [(0, 0)]).downloadArrays(), filtered)


def test_neighbours_are_padded(descriptors):
    matcher, (query, train) = gpufeat.BFMatcher(gpufeat.NORM_HAMMING), descriptors
    assert_same(matcher.knnMatchArrays(query, train[:2], 3), matcher.knnMatchAsync(query, train[:2], 3))
    matcher.add([train, query])
    indices, distances, images = matcher.knnMatchArrays(query, 2)
    expected, expected_distances = table_of(sum(matcher.knnMatch(query, 2), ()))
    assert_same((indices.ravel(), images.ravel(), distances.ravel()), (*expected.T[1:], expected_distances))


def test_template_matches(photo):
    finder, part = gpufeat.TemplateSearch(), photo[100:140, 60:120]
    (match,) = finder.search(photo, part)
    assert_same(
        finder.searchArrays(photo, part), np.float32([(*match.center, match.angle, match.scale, match.score)])
    )


def test_nothing_found_gives_arrays_without_rows(descriptors):
    points, none = gpufeat.ORB().detectAndComputeArrays(np.zeros((100, 100), np.uint8))
    assert_same((points, none), (np.zeros((0, 6), np.float32), np.zeros((0, 32), np.uint8)))
    matcher = gpufeat.BFMatcher(gpufeat.NORM_HAMMING)
    for sides in (none, descriptors[0]), (descriptors[0], none):
        assert_same(
            matcher.matchFilteredArrays(*sides), (np.zeros((0, 3), np.int32), np.zeros(0, np.float32))
        )
    assert (matcher.knnMatchArrays(descriptors[0], none, 2)[0] == -1).sum() == 2 * len(descriptors[0])
