"""KeyPoint and DMatch: cv2's classes, or stand-ins with the same fields where there is no cv2."""

import copyreg
import functools
import importlib
from typing import Any


class KeyPoint:
    __slots__ = ("angle", "class_id", "octave", "pt", "response", "size")

    def __init__(
        self,
        x: float = 0,
        y: float = 0,
        size: float = 0,
        angle: float = -1,
        response: float = 0,
        octave: int = 0,
        class_id: int = -1,
    ) -> None:
        self.pt, self.size, self.angle = (x, y), size, angle
        self.response, self.octave, self.class_id = response, octave, class_id


class DMatch:
    __slots__ = ("distance", "imgIdx", "queryIdx", "trainIdx")

    def __init__(self, queryIdx: int, trainIdx: int, imgIdx: int, distance: float) -> None:
        self.queryIdx, self.trainIdx, self.imgIdx, self.distance = queryIdx, trainIdx, imgIdx, distance


def _reduce(record: Any) -> tuple[type, tuple[Any, ...]]:
    if hasattr(record, "pt"):
        return type(record), (
            *record.pt,
            record.size,
            record.angle,
            record.response,
            record.octave,
            record.class_id,
        )
    return type(record), (record.queryIdx, record.trainIdx, record.imgIdx, record.distance)


@functools.cache
def record_type(name: str) -> type:
    try:
        found: type = getattr(importlib.import_module("cv2"), name)
    except (
        ImportError,
        AttributeError,
    ):  # Uninstalling one of two opencv-python packages leaves an empty cv2.
        found = globals()[name]
    # A worker has to send its results back, and cv2's classes cannot be pickled by themselves.
    copyreg.dispatch_table.setdefault(found, _reduce)
    return found
