"""Makes a large collection from a few real photos, for timing `gpufeat collect`.

Each photo is seen again through a camera that is turned and zoomed at random. Mirroring and inverting make
further scenes. The names are in no order.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import gpufeat

_SCENES = 4


@cache
def _read(path: Path) -> Any:
    return cv2.imread(str(path))


@cache
def _noise(count: int) -> Any:
    return np.random.default_rng(0).integers(0, 9, count, np.uint8)


def _derive(source: Path, scene: int, target: Path, seed: int) -> None:
    generator, photo = np.random.default_rng(seed), _read(source)
    height, width = photo.shape[:2]
    camera = np.array([[0.9 * width, 0, width / 2], [0, 0.9 * width, height / 2], [0, 0, 1]])
    zoom = generator.uniform(1.05, 1.15)
    lens = camera @ np.diag([-zoom if scene % 2 else zoom, zoom, 1])
    turn = cv2.Rodrigues(generator.normal(0, 0.015, 3))[0]
    view = gpufeat.warpPerspective(photo, lens @ turn @ np.linalg.inv(camera), (width, height))
    # Resampling takes the sensor's noise away, and with it much of the work of decoding.
    noise = _noise(2 * view.size)[generator.integers(view.size) :][: view.size].reshape(view.shape)
    if scene // 2:
        cv2.bitwise_not(view, view)
    cv2.imwrite(str(target), cv2.add(view, noise, view), [cv2.IMWRITE_JPEG_QUALITY, 97])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("photos", type=Path, nargs="+")
    given = parser.parse_args()
    given.out.mkdir(parents=True)
    cv2.setNumThreads(1)
    names = np.random.default_rng(0).permutation(given.count)

    def derive(number: int) -> None:
        scene, photo = divmod(number, len(given.photos))
        _derive(given.photos[photo], scene % _SCENES, given.out / f"{names[number]}.jpg", number)

    with ThreadPoolExecutor() as threads:
        list(threads.map(derive, range(given.count)))


if __name__ == "__main__":
    main()
