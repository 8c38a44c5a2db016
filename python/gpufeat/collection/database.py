"""The rows that COLMAP's own extractor and matcher would write.

pycolmap makes the tables. The rows go through sqlite3, because pycolmap keeps Python's lock while it writes.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pycolmap

from .cache import Array
from .detection import Features
from .exif import Exif
from .extraction import Origin
from .matching import Pair, Results
from .settings import CollectionError

# Where down is in the stored pixels, for each EXIF orientation that does not mirror.
_GRAVITY = {1: (0, 1, 0), 3: (0, -1, 0), 6: (1, 0, 0), 8: (-1, 0, 0)}
_DESCRIPTORS = {
    "sift": (int(pycolmap.FeatureExtractorType.SIFT), 128),
    "orb": (int(pycolmap.FeatureExtractorType.UNDEFINED), 32),
}
_CAMERA_SENSOR = int(pycolmap.SensorType.CAMERA)
_WATERMARK = int(pycolmap.TwoViewGeometryConfiguration.WATERMARK)
_IDS = 2**31 - 1  # a pair's id is the lower image id times this, plus the higher one
_MATCH_BYTES = 8
# By the words in SQLite's message.
_ADVICE = {
    "is locked": "Close the program that has it open",
    **dict.fromkeys(
        ["not a database", "no such table", "no such column", "has no column"],
        "It must be a database of COLMAP 4; --overwrite replaces it",
    ),
}


class Image(NamedTuple):
    id: int
    name: str
    camera: int
    has_features: bool


def _blob(array: Any, element: type = np.float64) -> memoryview | None:
    return None if array is None or np.size(array) == 0 else np.ascontiguousarray(array, element).ravel().data


def _id_of(pair: Pair) -> int:
    return pair[0] * _IDS + pair[1]


def _pieces(rows: Array, counts: Iterable[int], row_bytes: int) -> Iterator[memoryview | None]:
    content, end = rows.reshape(-1).view(np.uint8).data, 0
    for count in counts:
        start, end = end, end + count * row_bytes
        yield content[start:end] if count else None


def _matrix(rows: int, columns: int, blob: bytes | None, element: type) -> Array:
    return np.frombuffer(blob or b"", element).reshape(rows, columns)


def _camera(model: int, width: int, height: int, params: bytes, has_prior: int) -> pycolmap.Camera:
    camera = pycolmap.Camera.create_from_model_id(0, pycolmap.CameraModelId(model), 1, width, height)
    camera.params, camera.has_prior_focal_length = np.frombuffer(params).tolist(), bool(has_prior)
    return camera


class Database:
    def __init__(self, connection: sqlite3.Connection, kind: str) -> None:
        self._run, self._run_for_each = connection.execute, connection.executemany
        self._type, self._length = _DESCRIPTORS[kind]
        if self._run(
            "SELECT 1 FROM descriptors WHERE rows > 0 AND (type, cols) != (?, ?)", _DESCRIPTORS[kind]
        ).fetchone():
            raise CollectionError(
                f"the database has other features than {kind}; change --features, or pass --overwrite"
            )
        # COLMAP passes over tables that it does not know.
        self._run("CREATE TABLE IF NOT EXISTS gpufeat_origins (name TEXT PRIMARY KEY, photo TEXT, mask TEXT)")
        rows = self._run("SELECT camera_id, model, width, height, params, prior_focal_length FROM cameras")
        self.cameras = {number: _camera(*fields) for number, *fields in rows}
        self._rigs: dict[int, int] = dict(
            self._run(
                "SELECT ref_sensor_id, rig_id FROM rigs WHERE ref_sensor_type = ? "
                "AND rig_id NOT IN (SELECT rig_id FROM rig_sensors)",
                [_CAMERA_SENSOR],
            )
        )

    def _insert(self, table: str, **fields: object) -> int:
        """Returns the row's id. The names are this file's own, and the values are bound."""
        statement = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        return self._run(statement, list(fields.values())).lastrowid or 0

    def _insert_matrix(self, table: str, matrix: Array, element: type, **fields: object) -> None:
        self._insert(table, rows=len(matrix), cols=matrix.shape[1], data=_blob(matrix, element), **fields)

    def images(self) -> list[Image]:
        described = "image_id IN (SELECT image_id FROM descriptors)"
        return [
            Image(*row)
            for row in self._run(f"SELECT image_id, name, camera_id, {described} FROM images ORDER BY 1")
        ]

    def cameras_without_partners(self) -> set[int]:
        """Those that a rig has to itself."""
        return set(self._rigs)

    def add_camera(self, camera: pycolmap.Camera) -> int:
        number = self._insert(
            "cameras",
            model=int(camera.model),
            width=camera.width,
            height=camera.height,
            params=_blob(camera.params),
            prior_focal_length=camera.has_prior_focal_length,
        )
        self.cameras[number] = camera
        self._rigs[number] = self._insert("rigs", ref_sensor_id=number, ref_sensor_type=_CAMERA_SENSOR)
        return number

    def add_image(self, name: str, camera: int, exif: Exif) -> Image:
        image = self._insert("images", name=name, camera_id=camera)
        frame = self._insert("frames", rig_id=self._rigs[camera])
        self._insert(
            "frame_data", frame_id=frame, data_id=image, sensor_id=camera, sensor_type=_CAMERA_SENSOR
        )
        gravity, unknown = _GRAVITY.get(exif.orientation or 0), [np.nan] * 3
        if gravity or exif.position:
            systems = pycolmap.PosePriorCoordinateSystem
            self._insert(
                "pose_priors",
                corr_data_id=image,
                corr_sensor_id=camera,
                corr_sensor_type=_CAMERA_SENSOR,
                position=_blob(exif.position or unknown),
                position_covariance=_blob(unknown * 3),
                gravity=_blob(gravity or unknown),
                coordinate_system=int(systems.WGS84 if exif.position else systems.UNDEFINED),
            )
        return Image(image, name, camera, False)

    def origins(self) -> dict[str, Origin]:
        """Of the photos that this tool has added."""
        return {name: Origin(*digests) for name, *digests in self._run("SELECT * FROM gpufeat_origins")}

    def add_features(self, image: Image, features: Features, origin: Origin) -> None:
        self._run("REPLACE INTO gpufeat_origins VALUES (?, ?, ?)", [image.name, *origin])
        self._insert_matrix("keypoints", features.keypoints, np.float32, image_id=image.id)
        self._insert_matrix("descriptors", features.descriptors, np.uint8, image_id=image.id, type=self._type)

    def features_of(self, image: Image) -> Features:
        points, descriptors = (
            self._run(f"SELECT rows, cols, data FROM {table} WHERE image_id = ?", [image.id]).fetchone()
            for table in ("keypoints", "descriptors")
        )
        if points is None or points[0] != descriptors[0]:
            raise CollectionError(f"the database lacks a keypoint for each descriptor of {image.name}")
        camera = self.cameras[image.camera]
        return Features(
            np.array([camera.width, camera.height]),
            _matrix(points[0], max(points[1], 2), points[2], np.float32),
            _matrix(descriptors[0], self._length, descriptors[2], np.uint8),
        )

    def positions(self) -> dict[int, Array]:
        """Latitude, longitude and altitude, for the images that have them."""
        rows = self._run(
            "SELECT corr_data_id, position FROM pose_priors "
            "WHERE (corr_sensor_type, coordinate_system) = (?, ?)",
            [_CAMERA_SENSOR, int(pycolmap.PosePriorCoordinateSystem.WGS84)],
        )
        return {
            image: np.frombuffer(blob) for image, blob in rows if np.isfinite(np.frombuffer(blob)[:2]).all()
        }

    def without_judged(self, pairs: list[Pair]) -> list[Pair]:
        rows = self._run(
            "SELECT key FROM json_each(?) WHERE value NOT IN (SELECT pair_id FROM two_view_geometries)",
            [json.dumps(list(map(_id_of, pairs)))],
        )
        return [pairs[position] for (position,) in rows]

    def matches_of(self, pair: Pair) -> Array:
        count, blob = self._run("SELECT rows, data FROM matches WHERE pair_id = ?", [_id_of(pair)]).fetchone()
        return _matrix(count, 2, blob, np.uint32)

    def unjudged_pairs(self) -> list[Pair]:
        """Those that have matches already."""
        rows = self._run("SELECT pair_id FROM matches EXCEPT SELECT pair_id FROM two_view_geometries")
        return [divmod(number, _IDS) for (number,) in rows]

    def add_pairs(self, pairs: list[Pair], results: Results) -> None:
        """A pair that has matches already keeps them."""
        ids = list(map(_id_of, pairs))
        matches, inliers, kinds = results.numbers.T.tolist()
        self._run_for_each(
            "INSERT OR IGNORE INTO matches (pair_id, rows, cols, data) VALUES (?, ?, 2, ?)",
            zip(ids, matches, _pieces(results.matches, matches, _MATCH_BYTES), strict=True),
        )
        models = results.models.reshape(-1, 9)
        is_found = np.asarray(models.any(axis=1))
        blobs = list(_pieces(models[is_found], is_found.tolist(), models[0].nbytes))
        self._run_for_each(
            "INSERT INTO two_view_geometries (pair_id, rows, cols, data, config, F, E, H) "
            "VALUES (?, ?, 2, ?, ?, ?, ?, ?)",
            zip(
                ids,
                inliers,
                _pieces(results.inliers, inliers, _MATCH_BYTES),
                kinds,
                *(blobs[i::3] for i in range(3)),
                strict=True,
            ),
        )

    def verified_pairs(self) -> Array:
        """A row of two image ids and the number of inliers for each."""
        rows = self._run(
            "SELECT pair_id / ?, pair_id % ?, rows FROM two_view_geometries WHERE rows > 0 AND config != ?",
            [_IDS, _IDS, _WATERMARK],
        )
        return np.fromiter(rows, np.dtype((np.int64, 3)))


def _create(path: Path) -> None:
    # With SQLite's usual pages of 4 KiB, features take up to three times as long to write.
    with closing(sqlite3.connect(path)) as empty:
        empty.executescript("PRAGMA page_size = 32768; VACUUM")
    pycolmap.Database.open(path).close()


@contextmanager
def editing(path: Path, kind: str) -> Iterator[Database]:
    """All changes are one transaction. A new file has no journal, so discard it after a failure."""
    is_new = not path.exists()
    try:
        if is_new:
            _create(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            if is_new:
                connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            connection.execute("PRAGMA cache_size = -65536")  # in KiB; pairs arrive out of order
            connection.execute("BEGIN IMMEDIATE")
            yield Database(connection, kind)
            connection.execute("COMMIT")
    except (RuntimeError, sqlite3.Error) as error:
        if is_new:
            raise CollectionError(f"cannot write {path}: {error}") from error
        advice = next((text for words, text in _ADVICE.items() if words in str(error)), "It is unchanged")
        raise CollectionError(f"cannot add to {path}: {error}. {advice}") from error
