"""Adding photos to a database, which others may have made or changed."""

import sqlite3
from contextlib import closing

import cv2
import numpy as np
import pycolmap
import pytest
import scene
import tool

from gpufeat.collection import CollectionError, collect


def rows_of(out):
    with closing(sqlite3.connect(out / "database.db")) as database:
        return {line for line in database.iterdump() if "sqlite_sequence" not in line}


def test_earlier_rows_stay_as_they_are(photos, out, add_frames):
    add_frames(4)
    (photos / "frame0.png").unlink()
    collect(photos, out, share_cameras=True)
    with pycolmap.Database.open(out / "database.db") as database:
        changed = database.read_two_view_geometry(1, 2)
        changed.cam2_from_cam1 = pycolmap.Rigid3d()
        database.update_two_view_geometry(1, 2, changed)
    before = rows_of(out)

    add_frames(5)
    summary = collect(photos, out, share_cameras=True)
    assert (summary.added_photos, summary.tried_pairs, summary.verified_pairs) == (2, 7, 10)
    assert before < rows_of(out)
    found = tool.read_photos(out)
    assert list(found) == [f"frame{i}.png" for i in (1, 2, 3, 0, 4)]
    assert {photo.camera.camera_id for photo in found.values()} == {1}
    for (first, second), geometry in tool.read_geometries(out).items():
        rows = geometry.inlier_matches
        shifts = found[first].keypoints[rows[:, 0], 0] - found[second].keypoints[rows[:, 1], 0]
        assert np.median(shifts) == pytest.approx(4 * (int(second[5]) - int(first[5])), abs=0.1)

    before = rows_of(out)
    assert collect(photos, out).tried_pairs == 0
    assert rows_of(out) == before


def test_a_photo_or_a_mask_that_has_changed_is_named(photos, out, add_frames):
    add_frames(3)
    collect(photos, out)
    before = rows_of(out)
    cv2.imwrite(photos / "frame0.png", scene.sample("box.png"))
    cv2.imwrite(photos / "frame1.png.png", np.tri(160, 200, dtype=np.uint8) * 255)
    skipped = collect(photos, out).skipped
    assert {name: reason.split(",")[0] for name, reason in skipped.items()} == {
        "frame0.png": "it has changed",
        "frame1.png": "its mask has changed",
    }
    assert rows_of(out) == before
    assert collect(photos, out, overwrite=True).skipped == {}


def test_a_failure_changes_nothing(photos, out, add_frames):
    add_frames(2)
    collect(photos, out)
    before = rows_of(out)
    add_frames(3)
    for options, words in ({"match": "gps"}, "no photo has a GPS"), ({"features": "orb"}, "other features"):
        with pytest.raises(CollectionError, match=words):
            collect(photos, out, **options)
        assert rows_of(out) == before


def test_matches_without_geometry_are_verified_as_they_are(photos, out, add_frames):
    """Version 0.3.0 wrote such a database through pycolmap. Here the features are COLMAP's too."""
    add_frames(3)
    out.mkdir()
    pycolmap.extract_features(out / "database.db", photos, device=pycolmap.Device.cpu)
    skipping = pycolmap.FeatureMatchingOptions(skip_geometric_verification=True)
    pycolmap.match_exhaustive(out / "database.db", skipping, device=pycolmap.Device.cpu)
    with pycolmap.Database.open(out / "database.db") as database:
        database.clear_two_view_geometries()
    before = rows_of(out)
    add_frames(4)
    summary = collect(photos, out)
    assert (summary.added_photos, summary.verified_pairs) == (1, 6)
    assert before < rows_of(out)


def test_images_that_were_only_imported_get_features(photos, out, add_frames):
    add_frames(2)
    out.mkdir()
    pycolmap.Database.open(out / "database.db").close()
    pycolmap.import_images(out / "database.db", photos)
    before = rows_of(out)
    assert collect(photos, out).verified_pairs == 1
    assert before < rows_of(out)


def test_each_folder_keeps_its_camera(photos, out):
    for name in "left/0.png", "left/1.png", "right/0.png", "right/1.png":
        (photos / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(photos / name, scene.sample("box.png"))
        collect(photos, out, camera_per_folder=True, match="none")
    assert [photo.camera.camera_id for photo in tool.read_photos(out).values()] == [1, 1, 2, 2]
