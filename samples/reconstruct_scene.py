"""Finds the camera's motion between two photographs, and the points in space that both of them show."""

import argparse
import sys

import cv2
import numpy as np
from support import Array, read_image, write_image

import gpufeat

MAX_DEPTH = 50  # in units of the distance between the two cameras
MIN_INLIERS = 15


def draw(photo: Array, pixels: Array, points: Array, second_camera: Array) -> Array:
    """The points on the photograph and from above, from red for near to blue for far."""
    side = photo.shape[0]
    far = 2 * points[:, 2].mean()
    plan = np.full((side, side, 3), 255, np.uint8)
    colours = cv2.applyColorMap(np.arange(255, -1, -1).astype(np.uint8), cv2.COLORMAP_TURBO).reshape(256, 3)

    def on_plan(point: Array) -> list[int]:
        return [round(side * (0.5 + 0.8 * point[0] / far)), round(side * (0.82 - 0.8 * point[2] / far))]

    for pixel, point in zip(pixels, points, strict=True):
        colour = colours[min(255, int(255 * point[2] / far))].tolist()
        cv2.circle(photo, pixel.round().astype(int), 4, colour, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(plan, on_plan(point), 2, colour, cv2.FILLED, cv2.LINE_AA)
    for camera in np.zeros(3), second_camera:
        cv2.drawMarker(plan, on_plan(camera), (0, 0, 0), cv2.MARKER_TRIANGLE_UP, 12, 2)
    return np.hstack([photo, plan])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("first")
parser.add_argument("second")
parser.add_argument("focal_length", type=float, help="in pixels")
parser.add_argument("picture", help="where to draw the points")
options = parser.parse_args()
if not options.focal_length > 0:
    parser.error("the focal length must be above 0")
first, second = read_image(options.first), read_image(options.second)
if first.shape != second.shape:
    sys.exit("the photographs must be from one camera, and have one size")

sift = gpufeat.SIFT.create(contrastThreshold=0.01)
keypoints1, descriptors1 = sift.detectAndComputeArrays(first)
keypoints2, descriptors2 = sift.detectAndComputeArrays(second)
tests = gpufeat.MatchFilter(ratio=0.8, mutual=True)
matches, _ = gpufeat.BFMatcher().matchFilteredArrays(descriptors1, descriptors2, tests)
pixels1, pixels2 = keypoints1[matches[:, 0], :2], keypoints2[matches[:, 1], :2]

height, width = first.shape[:2]
f = options.focal_length
K = np.array([[f, 0, width / 2], [0, f, height / 2], [0, 0, 1]])
E, inliers = gpufeat.findEssentialMat(pixels1, pixels2, K)
if E is None or inliers.sum() < MIN_INLIERS:
    sys.exit("no reconstruction: the photographs have too little in common")

count, R, t, inliers, homogeneous = gpufeat.recoverPose(
    E, pixels1, pixels2, K, distanceThresh=MAX_DEPTH, mask=inliers
)
if count == 0:
    sys.exit("no reconstruction: the camera has moved too little")
kept = inliers.ravel() != 0
points = (homogeneous[:3, kept] / homogeneous[3, kept]).T

write_image(options.picture, draw(first, pixels1[kept], points, -R.T @ t.ravel()))
turn = np.degrees(np.linalg.norm(cv2.Rodrigues(R)[0]))
print(f"{len(matches)} matches, {count} points; the camera turned by {turn:.1f} degrees")
