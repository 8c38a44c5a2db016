"""What a run is asked to do. The defaults are COLMAP's."""

from dataclasses import dataclass
from pathlib import Path


class CollectionError(Exception):
    """Ends the run with its text."""


@dataclass(frozen=True)
class Extraction:
    kind: str = "sift"
    max_features: int = 8192
    max_size: int = 3200
    contrast: float = 0.02


@dataclass(frozen=True)
class Matching:
    overlap: int | None  # None for every pair
    ratio: float = 0.8


@dataclass(frozen=True)
class Options:
    photos: Path
    database: Path
    extraction: Extraction
    matching: Matching | None
    camera_model: str
    share_cameras: bool
    workers: int | None
    scheduler: str | None
    overwrite: bool
    quiet: bool
