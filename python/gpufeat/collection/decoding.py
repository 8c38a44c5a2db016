"""From a file to 8-bit grey pixels. They stay as stored, whatever the EXIF rotation, as in COLMAP."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import OpenImageIO
from PIL import Image, JpegImagePlugin

from .cache import Array

_MOST_PIXELS = 2**30
_SAMPLES_FOR_THE_RANGE = 4_000_000
# What COLMAP's mapper can read too, when it colours its points.
_FORMATS = {"bmp", "jpeg", "png", "pnm", "tiff"}
_AS_STORED = OpenImageIO.ImageSpec()
_AS_STORED.attribute("oiio:UnassociatedAlpha", 1)


class BrokenPhoto(Exception):
    """Its text is why the photo is skipped."""


class Pixels(NamedTuple):
    grey: Array
    #: False for each transparent pixel. None if there are no such pixels.
    opaque: Array | None = None


@contextmanager
def opened(path: str) -> Iterator[OpenImageIO.ImageInput]:
    """Reads no more than the header."""
    file = OpenImageIO.ImageInput.open(path, _AS_STORED)
    if file is None:
        OpenImageIO.geterror()  # or it would be printed at exit
        raise BrokenPhoto("it is damaged, or not an image in a known format")
    try:
        if file.format_name() not in _FORMATS:
            raise BrokenPhoto(
                f"its format is {file.format_name()}, which COLMAP cannot read; convert it to JPEG or PNG"
            )
        if file.spec().image_pixels() > _MOST_PIXELS:
            raise BrokenPhoto(f"it has more than {_MOST_PIXELS} pixels")
        yield file
    finally:
        file.close()


def _samples(file: OpenImageIO.ImageInput) -> Array:
    samples: Array | None = file.read_image(OpenImageIO.UNKNOWN)
    if samples is None:
        raise BrokenPhoto(f"it is damaged or cut short: {file.geterror().strip()}")
    if samples.dtype not in (np.uint8, np.uint16):
        raise BrokenPhoto(f"its pixels are {samples.dtype}; they must be unsigned, of 8 or 16 bits")
    return samples


def _to_8_bits(samples: Array) -> Array:
    if samples.dtype == np.uint8:
        return samples
    # Cameras often put 10, 12 or 14 bits into such a file. Hot pixels, or a hot column, must not hide that.
    rows = samples[:: samples.size // _SAMPLES_FOR_THE_RANGE + 1]
    brightest = np.quantile(rows, 0.99, method="lower")
    # With a black level added, 12 bits overflow into the 13th.
    white = next(2**bits - 1 for bits in (8, 10, 12, 13, 14, 16) if brightest < 2**bits)
    levels: Array = np.minimum(np.rint(np.arange(2**16) * (255 / white)), 255).astype(np.uint8)
    return levels.take(samples)


def is_plain_jpeg(content: bytes) -> bool:
    """Whether it is whole and not progressive, and its first component is the brightness."""
    try:
        with JpegImagePlugin.JpegImageFile(io.BytesIO(content)) as jpeg:
            is_rgb = jpeg.mode == "RGB" and (
                jpeg.info.get("adobe_transform") == 0 or jpeg.layer[0][0] == ord("R")
            )
            return content.endswith(b"\xff\xd9") and not (
                is_rgb or jpeg.mode == "CMYK" or "progressive" in jpeg.info
            )
    except (OSError, SyntaxError, ValueError):
        return False


def decode(file: OpenImageIO.ImageInput, content: bytes) -> Pixels:
    if file.format_name() == "jpeg":
        # Pillow can decode the brightness alone, and skip the colour channels.
        try:
            with JpegImagePlugin.JpegImageFile(io.BytesIO(content)) as jpeg:
                jpeg.draft("L", jpeg.size)
                jpeg.decodermaxblock = len(content)  # Each block would wait for Python's lock.
                return Pixels(np.asarray(jpeg if jpeg.mode == "L" else jpeg.convert("L")))
        except (OSError, SyntaxError, ValueError) as error:
            raise BrokenPhoto(f"it is damaged or cut short: {error}") from None
    samples, alpha = _samples(file), file.spec().alpha_channel
    colours, opaque = samples[..., : 3 if samples.shape[2] >= 3 else 1], None
    # A fourth byte that is zero everywhere is padding, as in many BMP files.
    if alpha > 0 and not samples[..., alpha].all() and samples[..., alpha].any():
        opaque = samples[..., alpha] > 0
        # Editors leave any colour under transparent pixels, and descriptors reach that far.
        colours = colours * opaque[..., None]
    colours = _to_8_bits(colours)
    grey = colours[..., 0] if colours.shape[2] == 1 else np.asarray(Image.fromarray(colours).convert("L"))
    return Pixels(grey, opaque)


def read_mask(path: str, shape: tuple[int, ...]) -> Array:
    try:
        with opened(path) as file:
            samples, alpha = _samples(file), file.spec().alpha_channel
    except BrokenPhoto as problem:
        raise BrokenPhoto(f"its mask {path} cannot be used: {problem}") from None
    if samples.shape[:2] != shape:
        raise BrokenPhoto(
            f"it is {shape[1]}x{shape[0]}, but its mask {path} is {samples.shape[1]}x{samples.shape[0]}"
        )
    is_lit = np.asarray(samples[..., : alpha if alpha > 0 else None].any(axis=2))
    return is_lit & (samples[..., alpha] > 0) if alpha > 0 else is_lit


def looks_like_a_mask(grey: Array) -> bool:
    """Whether it has only black and one other shade. A sample of its pixels rules most photos out."""
    return len(np.unique(grey[::16, ::16])) <= 2 and len(np.unique(grey)) == 2 and grey.min() == 0
