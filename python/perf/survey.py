"""A case of overhead.py, and the pictures of the C++ benchmark's survey."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

Size = tuple[int, int]
HD = 1920, 1080
SIZES = [(320, 240), HD, (3840, 2160)]
_PHOTOGRAPHS = (
    "aero1.jpg board.jpg leuvenB.jpg stuff.jpg graf3.png aero3.jpg basketball1.png aloeR.jpg left01.jpg"
)


class Case(NamedTuple):
    operation: str
    variant: Size | str  # the image's size, or AXIS/VALUE
    function: Callable[..., Any]
    inputs: list[Any]  # arrays, or lists of them
    outputs: str = ""  # the names of its last results, if they are arrays
    form: str = "blocking"  # or "enqueued", for device arrays, or "host", for NumPy's
    items: int = 1  # the time is divided by this

    @property
    def name(self) -> str:
        variant = self.variant if isinstance(self.variant, str) else "size/{}x{}".format(*self.variant)
        return f"survey/{self.operation}/{variant}"


def sample(name: str, flags: int = cv2.IMREAD_GRAYSCALE) -> Any:
    folder = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
    return cv2.imread(f"{folder}/{name}", flags)


@cache
def _photographs(flags: int) -> Any:
    tiles = [sample(name, flags)[:360, :640] for name in _PHOTOGRAPHS.split()]
    return np.vstack([np.hstack(tiles[i : i + 3]) for i in (0, 3, 6)])


def picture(size: Size, flags: int = cv2.IMREAD_GRAYSCALE) -> Any:
    """As in perf/pictures.cpp."""
    part = _photographs(flags)[: size[1], : size[0]]
    return cv2.copyMakeBorder(part, 0, size[1] - len(part), 0, size[0] - part.shape[1], cv2.BORDER_REFLECT)


def moved(image: Any, degrees: float, shift: tuple[float, float]) -> Any:
    height, width = image.shape[:2]
    motion = np.array(cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1))
    motion[:, 2] += np.array(shift)
    return cv2.warpAffine(image, motion, (width, height), borderMode=cv2.BORDER_REFLECT)


def camera_matrix(size: Size, focal: float) -> Any:
    return np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]], np.float32)


def rotation(yaw: float, pitch: float, roll: float) -> Any:
    turns = [cv2.Rodrigues(turn)[0] for turn in np.diag([pitch, yaw, roll])]
    return np.float32(turns[1] @ turns[0] @ turns[2])
