"""Runs `gpufeat collect` as a user does, and reads what it wrote."""

import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np
import pycolmap

TIMEOUT = 300


class Photo(NamedTuple):
    keypoints: np.ndarray
    descriptors: np.ndarray
    camera: pycolmap.Camera
    prior: object


def start(*arguments):
    command = [sys.executable, "-Bm", "gpufeat", "collect", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    )


def finish(process, status=0):
    """Returns all that it printed."""
    try:
        output = process.communicate(timeout=TIMEOUT)[0]
    finally:
        process.kill()
    assert process.returncode == status, output
    return output


def run(*arguments, status=0):
    return finish(start(*arguments), status)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def cached_features(out):
    return list(out.glob("database.db.work/features/" + "[0-9a-f]" * 32))


def read_photos(out):
    with pycolmap.Database.open(out / "database.db") as database:
        priors = {prior.corr_data_id.id: prior for prior in database.read_all_pose_priors()}
        return {
            image.name: Photo(
                database.read_keypoints(image.image_id),
                np.array(database.read_descriptors(image.image_id).data),
                database.read_camera(image.camera_id),
                priors.get(image.image_id),
            )
            for image in sorted(database.read_all_images(), key=lambda image: image.image_id)
        }


def read_matches(out):
    """By the names of a pair, for those that were matched."""
    with pycolmap.Database.open(out / "database.db") as database:
        images = sorted(database.read_all_images(), key=lambda image: image.image_id)
        return {
            (first.name, second.name): database.read_matches(first.image_id, second.image_id)
            for i, first in enumerate(images)
            for second in images[i + 1 :]
            if database.exists_matches(first.image_id, second.image_id)
        }


def read_geometries(out):
    with pycolmap.Database.open(out / "database.db") as database:
        ids = {image.name: image.image_id for image in database.read_all_images()}
        return {pair: database.read_two_view_geometry(*map(ids.get, pair)) for pair in read_matches(out)}


def assert_same_features(actual, expected):
    assert len(expected.keypoints) > 20
    np.testing.assert_array_equal(actual.keypoints, expected.keypoints)
    np.testing.assert_array_equal(actual.descriptors, expected.descriptors)
