"""Writes through pycolmap the rows that COLMAP's own extractor and matcher would."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pycolmap

from .cache import Array
from .detection import Features
from .exif import Exif
from .settings import CollectionError, Options

# Where down is in the stored pixels, for each EXIF orientation that does not mirror.
_GRAVITY = {1: (0, 1, 0), 3: (0, -1, 0), 6: (1, 0, 0), 8: (-1, 0, 0)}
_DESCRIPTOR_TYPES = {
    "sift": pycolmap.FeatureExtractorType.SIFT,
    "orb": pycolmap.FeatureExtractorType.UNDEFINED,
}


def check_camera_model(name: str) -> None:
    known = [model for model in pycolmap.CameraModelId.__members__ if model != "INVALID"]
    if name not in known:
        raise CollectionError(f"--camera-model is {name}; it must be one of {', '.join(known)}")


class DatabaseWriter:
    def __init__(self, path: Path, options: Options) -> None:
        self._path, self._options = path, options
        self._reader = pycolmap.ImageReaderOptions(camera_model=options.camera_model)
        self._shared_cameras: dict[tuple[object, ...], tuple[int, int]] = {}
        self._image_ids: list[int] = []
        with self._reporting():
            # With SQLite's usual pages of 4 KiB, features take up to three times as long to write.
            with closing(sqlite3.connect(path)) as empty:
                empty.executescript("PRAGMA page_size = 32768; VACUUM")
            self._database = pycolmap.Database.open(path)

    def close(self) -> None:
        with self._reporting():
            self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._reporting(), pycolmap.DatabaseTransaction(self._database):
            yield

    def add_photo(self, name: str, exif: Exif, features: Features) -> None:
        camera_id, rig_id = self._camera_and_rig(name, exif, *features.size.tolist())
        image = pycolmap.Image(name=name, camera_id=camera_id)
        image.image_id = self._database.write_image(image)
        frame = pycolmap.Frame(rig_id=rig_id)
        frame.add_data_id(image.data_id)
        self._database.write_frame(frame)
        self._add_prior(image, exif)
        self._database.write_keypoints(image.image_id, features.keypoints)
        kind = _DESCRIPTOR_TYPES[self._options.extraction.kind]
        self._database.write_descriptors(
            image.image_id, pycolmap.FeatureDescriptors(kind, features.descriptors)
        )
        self._image_ids.append(image.image_id)

    def add_matches(self, first: int, second: int, rows: Array) -> None:
        """The photos are named by the order in which they were added."""
        self._database.write_matches(self._image_ids[first], self._image_ids[second], rows)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, sqlite3.Error) as error:
            raise CollectionError(f"cannot write {self._path}: {error}") from error

    def _camera_and_rig(self, name: str, exif: Exif, width: int, height: int) -> tuple[int, int]:
        group = (exif.lens, width, height)
        if group in self._shared_cameras:
            return self._shared_cameras[group]
        camera = self._make_camera(name, exif, width, height)
        camera.camera_id = self._database.write_camera(camera)
        rig = pycolmap.Rig()
        rig.add_ref_sensor(camera.sensor_id)
        ids = camera.camera_id, self._database.write_rig(rig)
        if exif.lens or self._options.share_cameras:
            self._shared_cameras[group] = ids
        return ids

    def _make_camera(self, name: str, exif: Exif, width: int, height: int) -> pycolmap.Camera:
        if exif.lens:
            # This knows sensors' sizes, but it decodes the photo, so it is asked once for each camera.
            try:
                return pycolmap.infer_camera_from_image(self._options.photos / name, self._reader)
            except ValueError:  # a format that COLMAP cannot read
                pass
        focal_length = self._reader.default_focal_length_factor * max(width, height)
        return pycolmap.Camera.create_from_model_name(
            0, self._options.camera_model, focal_length, width, height
        )

    def _add_prior(self, image: pycolmap.Image, exif: Exif) -> None:
        gravity = _GRAVITY.get(exif.orientation or 0)
        if not gravity and not exif.position:
            return
        prior = pycolmap.PosePrior()
        prior.corr_data_id = image.data_id
        if gravity:
            prior.gravity = np.array(gravity, np.float64)
        if exif.position:
            prior.position = np.array(exif.position)
            prior.coordinate_system = pycolmap.PosePriorCoordinateSystem.WGS84
        self._database.write_pose_prior(prior)
