"""From a file's bytes to 8-bit grey pixels. They stay as stored, whatever the EXIF rotation, as in COLMAP."""

import io
import warnings

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from .cache import Array
from .exif import read_exif

# Pillow refuses twice this, which is OpenCV's limit.
Image.MAX_IMAGE_PIXELS = 2**29
# Its warnings name no file, and a photo that cannot be used is reported anyway.
warnings.filterwarnings("ignore", module="PIL")

_FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "PPM"]
_AS_STORED = cv2.IMREAD_GRAYSCALE | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
_UNDO_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


class BrokenPhoto(Exception):
    """Its text is why the photo is skipped."""


def open_photo(content: bytes) -> Image.Image:
    """Reads no more than the header."""
    try:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    except UnidentifiedImageError:
        raise BrokenPhoto("it is not an image in a known format" if content else "it is empty") from None
    except Exception as error:  # Pillow raises many kinds.
        raise BrokenPhoto(f"its header cannot be used: {error}") from None


def _decode_with_pillow(photo: Image.Image) -> Array:
    # Pillow turns a TIFF upright as it loads it.
    undo = _UNDO_ORIENTATION.get(read_exif(photo).orientation or 1) if photo.format == "TIFF" else None
    is_deep = photo.mode.startswith(("I", "F"))
    stored = photo if undo is None else photo.transpose(undo)
    pixels = np.asarray(stored if is_deep else stored.convert("L"))
    # Of 16-bit colour Pillow keeps the upper bytes, in which 10, 12 or 14 bits leave too little.
    bits = getattr(photo, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, ())
    if not is_deep and 16 in bits and pixels.max() < 64:
        raise BrokenPhoto(
            "it is a 16-bit colour TIFF that uses at most 14 bits; save it as a PNG, or in grey"
        )
    return pixels


def _to_8_bits(pixels: Array) -> Array:
    if pixels.dtype == np.uint8:
        return pixels
    if (pixels.dtype.kind, pixels.itemsize) != ("u", 2):
        raise BrokenPhoto(f"its pixels are {pixels.dtype}; they must be unsigned, of 8 or 16 bits")
    # Cameras often put 10, 12 or 14 bits into such a file.
    brightest = int(pixels.max())
    white = next(2**bits - 1 for bits in (8, 10, 12, 14, 16) if brightest < 2**bits)
    return cv2.convertScaleAbs(pixels.astype(np.uint16, copy=False), alpha=255 / white)


def decode(photo: Image.Image, content: bytes) -> Array:
    try:
        if photo.format in ("TIFF", "WEBP"):  # which the wheel's OpenCV lacks
            return _to_8_bits(_decode_with_pillow(photo))
        pixels = cv2.imdecode(np.frombuffer(content, np.uint8), _AS_STORED)
    except (OSError, ValueError, cv2.error) as error:
        raise BrokenPhoto(f"it cannot be decoded: {str(error).strip()}") from None
    if pixels is None:
        raise BrokenPhoto("it is damaged or cut short")
    return _to_8_bits(pixels)
