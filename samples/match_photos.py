"""Matches two photographs with gpufeat's ORB and matcher, and draws the matches."""

import argparse
import sys

import cv2


def read_photo(path: str) -> cv2.typing.MatLike:
    image = cv2.imread(path)
    if image is None:
        sys.exit(f"cannot read {path} as an image")
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first")
    parser.add_argument("second")
    parser.add_argument("picture", help="where to draw the matches")
    arguments = parser.parse_args()
    first, second = read_photo(arguments.first), read_photo(arguments.second)
    print("Device:", cv2.gpufeat.deviceInfo().splitlines()[0])

    orb = cv2.gpufeat.ORB.create(2000)  # was cv2.ORB.create(2000)
    first_points, first_descriptors = orb.detectAndCompute(first, None)
    second_points, second_descriptors = orb.detectAndCompute(second, None)
    if not first_points or not second_points:
        sys.exit("one of the photographs has no features")

    matcher = cv2.gpufeat.BFMatcher(cv2.NORM_HAMMING)
    matches = matcher.matchFiltered(
        first_descriptors, second_descriptors, cv2.gpufeat.MatchFilter(ratio=0.75)
    )
    flags = cv2.DrawMatchesFlags_NOT_DRAW_SINGLE_POINTS
    picture = cv2.drawMatches(first, first_points, second, second_points, matches, first.copy(), flags=flags)
    if not cv2.imwrite(arguments.picture, picture):
        sys.exit(f"cannot write {arguments.picture}")
    print(len(matches), "matches drawn in", arguments.picture)


if __name__ == "__main__":
    main()
