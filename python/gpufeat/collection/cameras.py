"""Decides which photos share a camera, and what is known of it."""

import posixpath
from contextlib import suppress
from pathlib import Path

import numpy as np
import pycolmap

from .database import Database
from .exif import Exif
from .settings import CollectionError, Options


def _blank_camera(options: Options, width: int, height: int) -> pycolmap.Camera:
    focal_length = pycolmap.ImageReaderOptions().default_focal_length_factor * max(width, height)
    camera = pycolmap.Camera.create_from_model_name(0, options.camera_model, focal_length, width, height)
    if options.camera_params is not None:
        try:
            numbers = np.array(str(options.camera_params).split(","), float)
        except ValueError:
            numbers = np.empty(0)
        is_whole = len(numbers) == len(camera.params) and np.isfinite(numbers).all()
        if not (is_whole and (numbers[camera.focal_length_idxs()] > 0).all()):
            raise CollectionError(
                f"--camera-params is {options.camera_params}; this model takes {camera.params_info}"
            )
        camera.params, camera.has_prior_focal_length = numbers.tolist(), True
    return camera


def check_camera_options(options: Options) -> None:
    known = [model for model in pycolmap.CameraModelId.__members__ if model != "INVALID"]
    if options.camera_model not in known:
        raise CollectionError(
            f"--camera-model is {options.camera_model}; it must be one of {', '.join(known)}"
        )
    _blank_camera(options, 1, 1)


def _numbers_of(camera: pycolmap.Camera) -> tuple[object, ...]:
    return camera.model, camera.width, camera.height, camera.has_prior_focal_length, *camera.params


class Cameras:
    def __init__(self, database: Database, photos: Path, options: Options) -> None:
        self._database, self._photos, self._options = database, photos, options
        self._shared: dict[tuple[object, ...], int] = {}
        self._calibrated_size: tuple[int, int] | None = None
        # An earlier run's groups show only in their folders, and in the numbers that they were given.
        alone = database.cameras_without_partners()
        self._earlier = {_numbers_of(database.cameras[number]): number for number in alone}
        for image in database.images() if options.camera_per_folder else ():
            if image.camera in alone:
                camera = database.cameras[image.camera]
                self._shared[posixpath.dirname(image.name), camera.width, camera.height] = image.camera

    def id_for(self, name: str, exif: Exif, width: int, height: int) -> int:
        options = self._options
        is_calibrated = options.camera_params is not None
        if is_calibrated:
            self._calibrated_size = size = self._calibrated_size or (width, height)
            if size != (width, height):
                raise CollectionError(
                    f"{name} is {width}x{height}, but other photos are {size[0]}x{size[1]}; "
                    "--camera-params can describe only one size, so add each size in a run of its own"
                )
        kind = posixpath.dirname(name) if options.camera_per_folder else None if is_calibrated else exif.lens
        if kind is None and not (is_calibrated or options.share_cameras):
            return self._database.add_camera(self._guess(name, exif, width, height))
        if (group := (kind, width, height)) not in self._shared:
            camera = self._guess(name, exif, width, height)
            earlier = None if options.camera_per_folder else self._earlier.get(_numbers_of(camera))
            self._shared[group] = earlier or self._database.add_camera(camera)
        return self._shared[group]

    def _guess(self, name: str, exif: Exif, width: int, height: int) -> pycolmap.Camera:
        if exif.lens and self._options.camera_params is None:
            # This knows sensors' sizes, but it decodes the photo, so it is asked once for each camera.
            reader = pycolmap.ImageReaderOptions(camera_model=self._options.camera_model)
            with suppress(ValueError):  # a file that COLMAP cannot read
                return pycolmap.infer_camera_from_image(self._photos / name, reader)
        return _blank_camera(self._options, width, height)
