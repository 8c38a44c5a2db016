"""Stitches overlapping photographs into a panorama."""

import argparse
import sys

from support import read_image, write_image

import gpufeat

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("photos", nargs="+")
parser.add_argument("--output", default="panorama.jpg")
options = parser.parse_args()
images = [read_image(path) for path in options.photos]

stitcher = gpufeat.Stitcher.create()
status, panorama = stitcher.stitch(images)
if status == gpufeat.Stitcher_ERR_NEED_MORE_IMGS:
    sys.exit("no panorama: no two photographs overlap enough")
if status != gpufeat.Stitcher_OK:
    sys.exit("no panorama: the photographs do not fit a camera that only turns")
for number in stitcher.leftOut():
    print("Left out", options.photos[number])

write_image(options.output, panorama)
height, width = panorama.shape[:2]
print(f"{len(stitcher.component())} of {len(images)} photographs, {width}x{height}, in {options.output}")
