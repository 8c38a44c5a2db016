"""The samples' files, with messages that say what is wrong."""

import sys
from typing import Any

import cv2
from numpy.typing import NDArray

Array = NDArray[Any]


def read_image(path: str, flags: int = cv2.IMREAD_COLOR) -> Array:
    image = cv2.imread(path, flags)
    if image is None:
        sys.exit(f"cannot read {path} as an image")
    return image


def write_image(path: str, image: Array) -> None:
    if not cv2.haveImageWriter(path):
        sys.exit(f"cannot write {path}; give it an ending such as .png or .jpg")
    if not cv2.imwrite(path, image):
        sys.exit(f"cannot write {path}")
