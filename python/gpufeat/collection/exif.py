"""The little that the database takes from a photo's EXIF data."""

import math
from typing import NamedTuple

import OpenImageIO

Vector = tuple[float, float, float]
_LENS = "Exif:FocalLength", "Exif:FocalLengthIn35mmFilm", "Exif:FocalPlaneXResolution", "Make", "Model"


class Exif(NamedTuple):
    lens: str | None = None  # equal for photos from one camera at one focal length
    orientation: int | None = None
    position: Vector | None = None  # latitude, longitude, and altitude or NaN


def _position(header: OpenImageIO.ImageSpec) -> Vector | None:
    def degrees(name: str, negative: str) -> float:
        value = sum(float(part) / 60**i for i, part in enumerate(header.getattribute(name)))
        return -value if header.getattribute(f"{name}Ref") == negative else value

    try:
        is_below_sea = header.get_int_attribute("GPS:AltitudeRef") == 1
        altitude = header.get_float_attribute("GPS:Altitude", math.nan) * (-1 if is_below_sea else 1)
        position = degrees("GPS:Latitude", "S"), degrees("GPS:Longitude", "W"), altitude
    except (TypeError, ValueError):
        return None
    return position if all(map(math.isfinite, position[:2])) else None


def read_exif(header: OpenImageIO.ImageSpec) -> Exif:
    lens = [header.getattribute(name) for name in _LENS]
    return Exif(
        repr(lens) if any(lens[:2]) else None,
        header.get_int_attribute("Orientation") or None,
        _position(header),
    )
