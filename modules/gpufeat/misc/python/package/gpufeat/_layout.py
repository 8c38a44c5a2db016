"""Reads the CUDA array interface as the rows of a matrix, or says why an array is not one."""

import functools
from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

# In the order of OpenCV's depths.
ELEMENT_TYPES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")
_DEPTHS = {np.dtype(name).str: depth for depth, name in enumerate(ELEMENT_TYPES)} | {"|b1": cv2.CV_8U}
_MOST_CHANNELS = 4
_COPY_IT = "copy it with .contiguous() or cupy.ascontiguousarray()"


class UnusableArray(Exception):
    """Its text follows the argument's name."""


Layout = tuple[int, int, int, int, int]  # a GpuMat's address, rows, columns, type and step


def layout_of(interface: Mapping[str, Any]) -> Layout:
    if interface.get("mask") is not None:
        raise UnusableArray("is a masked array; pass the mask as an argument of its own")
    address, strides = interface["data"][0], tuple(interface.get("strides") or ())
    rows, cols, matrix_type, step, size = _geometry(tuple(interface["shape"]), interface["typestr"], strides)
    if rows and (address % size or step % size):
        raise UnusableArray(f"is not aligned to its {size}-byte elements; {_COPY_IT}")
    return address if rows else 0, rows, cols, matrix_type, step


@functools.lru_cache
def _geometry(shape: tuple[int, ...], element: str, strides: tuple[int, ...]) -> tuple[int, ...]:
    """Rows, columns, type, step and an element's size."""
    if element not in _DEPTHS:
        raise UnusableArray(
            f"has elements of {np.dtype(element)}; they must be bool, {', '.join(ELEMENT_TYPES)}"
        )
    rows, cols, channels = (*shape, 1, 1, 1)[:3]
    if not 1 <= len(shape) <= 3 or not 1 <= channels <= _MOST_CHANNELS or max(rows, cols) >= 2**31:
        raise UnusableArray(
            f"has the shape {shape}; it must be (rows, columns) or (rows, columns, 1 to {_MOST_CHANNELS} "
            "channels), with the channels last, and a batch must be a list"
        )
    size = int(element[2:])
    pixel, row = size * channels, size * channels * cols
    strides = (*(strides or (row, pixel, size)), pixel, size)
    matrix_type = cv2.CV_MAKETYPE(_DEPTHS[element], channels)
    if rows == 0 or cols == 0:
        return 0, 0, matrix_type, 0, size
    # The stride of an axis of one element means nothing.
    step = strides[0] if rows > 1 else row
    if channels > 1 and strides[2] != size:
        raise UnusableArray(f"has a channel stride of {strides[2]} bytes instead of {size}; {_COPY_IT}")
    if cols > 1 and strides[1] != pixel:
        raise UnusableArray(f"has a column stride of {strides[1]} bytes instead of {pixel}; {_COPY_IT}")
    if step < row:
        raise UnusableArray(f"has a row stride of {step} bytes, but a row has {row}; {_COPY_IT}")
    return rows, cols, matrix_type, step, size


def shape_and_element(rows: int, cols: int, matrix_type: int) -> tuple[tuple[int, ...], str]:
    """Of the NumPy array that cv2 would make of such a matrix."""
    more_channels, depth = divmod(matrix_type, cv2.CV_8UC2)
    return (rows, cols, more_channels + 1) if more_channels else (rows, cols), ELEMENT_TYPES[depth]
