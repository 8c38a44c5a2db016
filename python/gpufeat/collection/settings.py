"""What a run is asked to do. The command's options are made from these fields."""

# ruff: noqa: RUF009 (_option returns a field)

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import error

_LARGEST = 2**31 - 1
# Left to itself, glibc returns each photo's buffers to the system, and mapping them again halves the rate.
MALLOC_MMAP_THRESHOLD, MALLOC_TRIM_THRESHOLD = 32 << 20, 64 << 20


class CollectionError(error):
    """Ends the run with its text."""


class Extraction(NamedTuple):
    """All that a photo's features depend on, besides its pixels and its mask."""

    kind: str
    max_features: int
    max_size: int
    contrast: float


def _option(default: Any, meaning: str, kind: type = str, **rules: Any) -> Any:
    return field(default=default, metadata={"help": meaning, "type": kind, **rules})


@dataclass(frozen=True)
class Options:
    features: str = _option("sift", "the detector", choices=["sift", "orb"])
    # COLMAP's limit of 8192 is a soft one, and leaves it nearly this many.
    max_features: int = _option(12000, "for each photo", int, limits=(1, 2**20))
    max_size: int = _option(3200, "a longer side is shrunk to this many pixels", int, limits=(32, _LARGEST))
    # With COLMAP's 0.02, dark photos have too few features to hold their focal lengths.
    contrast: float = _option(0.01, "SIFT's threshold; lower finds more", float, limits=(0, 1))
    masks: Path | None = _option(
        None, "a folder with NAME.png for each photo, black where it is ignored", Path
    )

    match: str = _option(
        "auto",
        "how pairs are chosen",
        choices=["auto", "exhaustive", "retrieval", "sequential", "gps", "none"],
    )
    pairs: Path | None = _option(None, "match only the pairs in this file, two names to a line", Path)
    neighbours: int = _option(
        30, "how many similar or nearby photos each is tried with", int, limits=(0, 1000)
    )
    overlap: int = _option(
        10, "how many of the gaps 1, 2, 4... a sequence is matched over", int, limits=(1, _LARGEST)
    )
    ratio: float = _option(0.8, "Lowe's ratio; 0 turns the test off", float, limits=(0, 1))

    camera_model: str = _option("SIMPLE_RADIAL", "one of COLMAP's")
    camera_params: str | Iterable[float] | None = _option(
        None, "that model's known parameters, with commas between them"
    )
    camera_per_folder: bool = _option(False, "photos of one size in one folder share a camera", bool)
    share_cameras: bool = _option(False, "photos of one size without EXIF data share a camera", bool)

    workers: int | None = _option(None, "start this many local Dask workers", int, limits=(1, 256))
    scheduler: str | None = _option(None, "the address of a Dask scheduler to use")

    reconstruct: bool = _option(False, "then run COLMAP's mapper", bool)
    overwrite: bool = _option(False, "replace an existing database, instead of adding to it", bool)
    quiet: bool = _option(False, "show no progress bars", bool)

    def __post_init__(self) -> None:
        if isinstance(self.camera_params, Iterable) and not isinstance(self.camera_params, str):
            object.__setattr__(self, "camera_params", ",".join(map(str, self.camera_params)))
        for option in fields(self):
            value, rules = getattr(self, option.name), option.metadata
            if value is None and option.default is None:
                continue
            if "choices" in rules and value not in rules["choices"]:
                raise CollectionError(
                    f"{flag_of(option.name)} is {value}; it must be one of {', '.join(rules['choices'])}"
                )
            if "limits" in rules:
                low, high = rules["limits"]
                if not (isinstance(value, (int, rules["type"])) and low <= value <= high):
                    kind = "a whole number" if rules["type"] is int else "a number"
                    raise CollectionError(
                        f"{flag_of(option.name)} is {value}; it must be {kind} from {low} to {high}"
                    )
            if rules["type"] is Path:
                object.__setattr__(self, option.name, Path(value).resolve())
        if self.workers and self.scheduler:
            raise CollectionError("give either --workers or --scheduler")
        if self.pairs and self.match != "auto":
            raise CollectionError("give either --pairs or --match")

    @property
    def extraction(self) -> Extraction:
        return Extraction(self.features, self.max_features, self.max_size, self.contrast)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
