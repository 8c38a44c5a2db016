"""Follows corners through a video, and draws their trails on the last frame."""

import argparse
import sys

import cv2
import numpy as np
from support import write_image

import gpufeat

TRAIL_FRAMES = 20

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("video")
parser.add_argument("picture", help="where to save the last frame")
parser.add_argument("--frames", type=int, default=0, help="stop after so many; 0 for all")
options = parser.parse_args()
video = cv2.VideoCapture(options.video)
has_frame, frame = video.read()
if not has_frame:
    sys.exit(f"cannot open {options.video} as a video")

tracker = gpufeat.PointTracker.create(maxPoints=500, minDistance=8)
trails: dict[int, list[list[int]]] = {}
count = 0
while has_frame:
    tracks = tracker.track(frame)
    places = zip(tracks.ids.ravel(), tracks.points.round().astype(int).tolist(), strict=True)
    trails = {track: [*trails.get(track, []), place][-TRAIL_FRAMES:] for track, place in places}

    picture, count = frame, count + 1
    if count == options.frames:
        break
    has_frame, frame = video.read()

for trail in trails.values():
    cv2.polylines(picture, [np.array(trail, np.int32)], False, (0, 255, 255), 1, cv2.LINE_AA)
    cv2.circle(picture, trail[-1], 2, (0, 255, 0) if len(trail) > 1 else (0, 0, 255), cv2.FILLED)
write_image(options.picture, picture)
followed = sum(len(trail) > 1 for trail in trails.values())
print(f"{count} frames; the last has {len(trails)} tracks, {followed} of them from earlier frames")
