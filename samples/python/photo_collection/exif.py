"""The little that the database takes from a photo's EXIF data."""

import math
from typing import Any, NamedTuple

from PIL import ExifTags, Image

Tag, Gps = ExifTags.Base, ExifTags.GPS
Vector = tuple[float, float, float]
_LENS_TAGS = (Tag.FocalLength, Tag.FocalLengthIn35mmFilm, Tag.FocalPlaneXResolution)


class Exif(NamedTuple):
    lens: str | None = None  # equal for photos from one camera at one focal length
    orientation: int | None = None
    position: Vector | None = None  # latitude, longitude and altitude


def _position(gps: dict[int, Any]) -> Vector | None:
    def degrees(tag: int, side: int, negative: str) -> float:
        value = sum(float(part) / 60**i for i, part in enumerate(gps[tag]))
        return -value if gps.get(side) == negative else value

    try:
        position = (
            degrees(Gps.GPSLatitude, Gps.GPSLatitudeRef, "S"),
            degrees(Gps.GPSLongitude, Gps.GPSLongitudeRef, "W"),
            float(gps[Gps.GPSAltitude]) * (-1 if gps.get(Gps.GPSAltitudeRef) in (1, b"\1") else 1),
        )
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    return position if all(map(math.isfinite, position)) else None


def read_exif(photo: Image.Image) -> Exif:
    try:
        # A PNG's own method would decode all of the file in search of more.
        tags = Image.Image.getexif(photo)
        lens = [tags.get_ifd(ExifTags.IFD.Exif).get(tag) for tag in _LENS_TAGS]
        orientation = tags.get(Tag.Orientation)
        return Exif(
            repr([tags.get(Tag.Make), tags.get(Tag.Model), *lens]) if any(lens[:2]) else None,
            orientation if orientation in range(1, 9) else None,
            _position(tags.get_ifd(ExifTags.IFD.GPSInfo)),
        )
    except Exception:  # Pillow raises many kinds, and damaged EXIF data leaves the pixels usable.
        return Exif()
