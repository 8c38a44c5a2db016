"""Finds a part in an image at any angle, and lists and draws the matches."""

import argparse

import cv2
import numpy as np
from support import read_image, write_image

import gpufeat

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("image")
parser.add_argument("part", help="a picture of one part, with a little background around it")
parser.add_argument("picture", help="where to draw the matches")
options = parser.parse_args()
image, part = read_image(options.image), read_image(options.part)

finder = gpufeat.TemplateSearch.create(maxMatches=100, minScore=0.65)
finder.setMethod(gpufeat.TM_GRADIENT_DIRECTION)
finder.setAngleRange(-180, 180)

matches = finder.search(image, part)

print(f"{len(matches)} matches\n       x        y    angle  score")
for match in matches:
    x, y = match.center
    print(f"{x:8.2f} {y:8.2f} {match.angle:8.2f} {match.score:6.2f}")
    outline = cv2.boxPoints(match.box()).round().astype(np.int32)
    cv2.polylines(image, [outline], True, (0, 255, 0), 2, cv2.LINE_AA)
    label = f"{match.score:.2f}"
    cv2.putText(
        image, label, (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 255, 0), 2, cv2.LINE_AA
    )
write_image(options.picture, image)
