"""The rules that propose pairs of photos, and the graph of those that were verified."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from .cache import Array
from .matching import BLOCK_ROWS, Pair
from .settings import CollectionError

_STRONGEST = 8
_EARTH_RADIUS = 6_371_000


def every_pair(images: Sequence[int]) -> Iterator[Pair]:
    """In the order of blocks, from rising ids. There can be too many to hold."""
    for top in range(0, len(images), BLOCK_ROWS):
        for later in range(top + 1, len(images)):
            yield from ((images[row], images[later]) for row in range(top, min(top + BLOCK_ROWS, later)))


def sequence_pairs(images: Sequence[int], overlap: int) -> Iterator[Pair]:
    """COLMAP's rule: the photos that come 1, 2, 4 and so on later."""
    for power in range(min(overlap, len(images).bit_length())):
        yield from zip(images, images[2**power :], strict=False)


def listed_pairs(path: Path, names: set[str]) -> list[tuple[str, str]]:
    """A name can have spaces, so each place where a line could be divided is tried."""
    pairs = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            ways = {
                (line[:i].rstrip(), line[i:].lstrip()) for i, letter in enumerate(line) if letter.isspace()
            }
            known = [way for way in ways if names.issuperset(way)]
            if len(known) != 1:
                raise CollectionError(
                    f"line {number} of {path} must name two photos, relative to their folder: {line}"
                )
            pairs += known
    return pairs


def on_the_ground(positions: Array) -> Array:
    """Metres from their centre. Altitudes are left out, because GPS measures them badly."""
    latitude, longitude = np.radians(positions[:, :2]).T
    across = np.cos(latitude)
    places = _EARTH_RADIUS * np.column_stack(
        [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
    )
    return np.array(places - places.mean(axis=0), np.float32)


def friends_of_friends(verified: Array) -> Iterator[Pair]:
    """Photos that both have many inliers with a third."""
    partners = defaultdict(list)
    for first, second, _ in verified[np.argsort(-verified[:, 2], kind="stable")].tolist():
        partners[first].append(second)
        partners[second].append(first)
    for image, friends in partners.items():
        yield from (
            (image, other) for friend in friends[:_STRONGEST] for other in partners[friend][:_STRONGEST]
        )


def group_labels(images: Iterable[int], verified: Array) -> dict[int, int]:
    """Connected photos get the same one."""
    parents = {image: image for image in images}

    def root(image: int) -> int:
        while parents[image] != image:
            parents[image] = parents[parents[image]]
            image = parents[image]
        return image

    for first, second, _ in verified.tolist():
        if first in parents and second in parents:
            parents[root(first)] = root(second)
    return {image: root(image) for image in parents}
