"""Renders the corner of a room, papered with photographs, from known cameras."""

import os

import cv2
import numpy as np

SAMPLES = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
SIZE = (480, 360)
FOCAL_LENGTH = 520
# A photograph, its top-left corner, and its two edges from there. y points down.
WALLS = [
    ("graf1.png", (-4, -3, 4), (4, 0, 0), (0, 3, 0)),
    ("starry_night.jpg", (0, -3, 4), (0, 0, -4), (0, 3, 0)),
    ("building.jpg", (-4, 0, 4), (4, 0, 0), (0, 0, -4)),
]


def sample(name):
    return cv2.imread(f"{SAMPLES}/{name}", cv2.IMREAD_GRAYSCALE)


def camera_centres(count):
    angles = np.radians(np.linspace(25, 65, count))
    heights = -1.9 + 0.3 * (-1) ** np.arange(count)
    return np.stack([-4.6 * np.sin(angles), heights, 4 - 4.6 * np.cos(angles)], axis=1)


def render(centre):
    forward = np.array([-0.3, -0.8, 3.7]) - centre
    right = np.cross([0, 1, 0], forward)
    rotation = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(forward, right), forward)])
    # At twice the size, against aliasing.
    width, height, focal = 2 * SIZE[0], 2 * SIZE[1], 2 * FOCAL_LENGTH
    intrinsics = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    view = np.zeros((height, width), np.uint8)
    for name, corner, across, down in WALLS:
        paper = sample(name)
        columns = [np.divide(across, paper.shape[1]), np.divide(down, paper.shape[0]), corner - centre]
        homography = intrinsics @ rotation @ np.transpose(columns)
        cv2.warpPerspective(paper, homography, (width, height), view, borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.resize(view, SIZE, interpolation=cv2.INTER_AREA)
