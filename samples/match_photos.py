"""Matches two photographs, and draws the matches that agree with the geometry of the two views."""

import argparse

import cv2
import numpy as np
from support import read_image, write_image

import gpufeat

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("first")
parser.add_argument("second")
parser.add_argument("picture", help="where to draw the matches")
parser.add_argument("features", nargs="?", choices=["orb", "sift"], default="orb")
options = parser.parse_args()
first, second = read_image(options.first), read_image(options.second)

detector = gpufeat.SIFT.create(2000) if options.features == "sift" else gpufeat.ORB.create(2000)
points1, descriptors1 = detector.detectAndComputeArrays(first)
points2, descriptors2 = detector.detectAndComputeArrays(second)

matcher = gpufeat.BFMatcher(detector.defaultNorm())
matches, _ = matcher.matchFilteredArrays(descriptors1, descriptors2, gpufeat.MatchFilter(ratio=0.75))

(geometry,) = gpufeat.TwoViewVerifier.create().verify([points1, points2], [(0, 1)], [matches])

if geometry.kind == gpufeat.PAIR_PLANAR_OR_PANORAMIC:
    height, width = first.shape[:2]
    corners = np.array([[(0, 0), (width, 0), (width, height), (0, height)]], np.float32)
    outline = cv2.perspectiveTransform(corners, geometry.H).round().astype(np.int32)
    cv2.polylines(second, [outline], True, (0, 255, 0), 3, cv2.LINE_AA)
keypoints1, keypoints2 = ([cv2.KeyPoint(x, y, 1) for x, y in rows[:, :2]] for rows in (points1, points2))
inliers = [cv2.DMatch(query, train, 0) for query, train in geometry.inliers]
flags = cv2.DRAW_MATCHES_FLAGS_NOT_DRAW_SINGLE_POINTS
picture = cv2.drawMatches(first, keypoints1, second, keypoints2, inliers, np.empty(0), flags=flags)
write_image(options.picture, picture)
print(f"{len(points1)} and {len(points2)} features, {len(matches)} matches, {len(inliers)} verified")
