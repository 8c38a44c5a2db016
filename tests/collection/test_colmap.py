"""The real COLMAP as the judge: its extractor, matcher, verifier and mapper."""

import shutil

import cv2
import numpy as np
import pycolmap
import pytest
import scene
import tool
from pages import examples
from PIL import ExifTags, Image

from gpufeat.collection import collect

Tag, Gps = ExifTags.Base, ExifTags.GPS
VIEWS = 6


def extract_with_colmap(photos, out):
    out.mkdir()
    pycolmap.extract_features(out / "database.db", photos, device=pycolmap.Device.cpu)
    return tool.read_photos(out)


def counterparts(ours, theirs):
    """Their keypoints as COLMAP reads ours, and the indices of those that are at one place and angle."""
    x, y, a11, _, a21, _ = theirs.keypoints.T
    rows = np.stack([x, y, np.hypot(a11, a21), np.arctan2(a21, a11)], axis=1)
    near = np.linalg.norm(ours.keypoints[:, None, :2] - rows[:, :2], axis=2) < 1
    aligned = np.cos(ours.keypoints[:, None, 3] - rows[:, 3]) > np.cos(np.radians(5))
    return rows, *np.nonzero(near & aligned)


def test_conventions_are_those_of_colmaps_extractor(photos, out, tmp_path):
    image = Image.fromarray(scene.sample("graf1.png")[:320, :400])
    image.save(photos / "plain.png")
    for orientation in (2, 3, 6, 8):
        exif = Image.Exif()
        exif.update({Tag.Orientation: orientation, Tag.Make: "Maker", Tag.Model: "Model"})
        exif.get_ifd(ExifTags.IFD.Exif)[Tag.FocalLengthIn35mmFilm] = 28
        place = {Gps.GPSLatitude: (33, 51, 36), Gps.GPSLongitude: (70, 30, 0), Gps.GPSAltitude: 12.5}
        sides = {Gps.GPSLatitudeRef: "S", Gps.GPSLongitudeRef: "W", Gps.GPSAltitudeRef: b"\0"}
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(place | sides)
        image.save(photos / f"turned{orientation}.jpg", exif=exif, quality=95)
    collect(photos, out, match="none", contrast=0.02)
    all_theirs, all_ours = extract_with_colmap(photos, tmp_path / "colmap"), tool.read_photos(out)

    assert all_ours.keys() == all_theirs.keys()
    assert len({photo.camera.camera_id for photo in all_ours.values()}) == 2
    for name, ours in all_ours.items():
        theirs = all_theirs[name]
        rows, mine, other = counterparts(ours, theirs)
        offsets = ours.keypoints[mine] - rows[other]
        distances = np.linalg.norm(np.float32(ours.descriptors[mine]) - theirs.descriptors[other], axis=1)
        print(name, len(mine) / len(ours.keypoints), np.median(abs(offsets[:, :2])), np.median(distances))
        assert len(mine) > 0.7 * len(ours.keypoints)
        assert np.median(abs(offsets[:, :2])) < 0.05
        assert np.median(ours.keypoints[mine, 2] / rows[other, 2]) == pytest.approx(1, abs=0.01)
        assert abs(np.median(np.sin(offsets[:, 3]))) < np.radians(0.2)
        assert np.median(distances) < 0.1 * 512
        assert ours.camera.todict() | {"camera_id": 0, "params": 0} == (
            theirs.camera.todict() | {"camera_id": 0, "params": 0}
        )
        np.testing.assert_allclose(ours.camera.params, theirs.camera.params)
        assert (ours.prior is None) == (theirs.prior is None)
        if ours.prior:
            np.testing.assert_allclose(ours.prior.position, theirs.prior.position, rtol=1e-6)
            np.testing.assert_array_equal(ours.prior.gravity, theirs.prior.gravity)


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    for i, centre in enumerate(scene.camera_centres(VIEWS)):
        cv2.imwrite(folder / f"vue é {i}.jpg", scene.render(centre))
    return folder


@pytest.mark.parametrize("features", ["sift", "orb"])
def test_colmaps_mapper_finds_the_true_cameras(views, out, features):
    settings = "--features", features, "--max-features", 2000, "--share-cameras", "--reconstruct"
    assert f"Photos in each model: {VIEWS}" in tool.run(views, out, *settings)
    assert "has a model already" in tool.run(views, out, *settings, status=1)

    model = pycolmap.Reconstruction(out / "sparse" / "0")
    assert model.num_reg_images() == VIEWS
    images = sorted(model.images.values(), key=lambda image: image.name)
    found, true = np.array([image.projection_center() for image in images]), scene.camera_centres(VIEWS)
    error = np.linalg.norm(pycolmap.estimate_sim3d(found, true) * found - true, axis=1).max()
    print(model.summary(), error)
    assert model.num_points3D() > 500
    assert model.compute_mean_reprojection_error() < (0.4 if features == "sift" else 1)
    assert error < 0.05  # of a distance of 4.6
    assert model.cameras[1].focal_length == pytest.approx(scene.FOCAL_LENGTH, rel=0.03)


def test_the_exit_status_tells_that_no_model_was_found(views, tmp_path, out):
    (tmp_path / "photos").mkdir()
    shutil.copy(next(views.iterdir()), tmp_path / "photos")
    output = tool.run(tmp_path / "photos", out, "--max-features", 500, "--reconstruct", status=4)
    assert "Photos in each model: none" in output
    assert len(tool.read_photos(out)) == 1


def test_the_manuals_example_reconstructs_the_scene(views, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos").symlink_to(views)
    pycolmap.set_random_seed(0)
    names = {}
    for example in examples("python"):
        if example.path.name == "collections.md":
            exec(example.code, names)
    assert names["models"][0].num_reg_images() == VIEWS


@pytest.mark.parametrize("lens", [None, "SIMPLE_RADIAL 520,240,180,0", "OPENCV 520,520,240,180,0.001,0,0,0"])
def test_colmaps_verifier_finds_the_same_geometry(views, out, lens):
    cameras = dict(zip(["camera_model", "camera_params"], lens.split(), strict=True)) if lens else {}
    collect(views, out, match="sequential", neighbours=0, max_features=500, **cameras)
    ours, photos = tool.read_geometries(out), tool.read_photos(out)
    assert len({photo.camera.camera_id for photo in photos.values()}) == (1 if lens else VIEWS)
    with pycolmap.Database.open(out / "database.db") as database:
        database.clear_two_view_geometries()
    pycolmap.geometric_verification(out / "database.db")
    theirs = tool.read_geometries(out)
    assert sum(ours[pair].config == theirs[pair].config for pair in ours) > 0.8 * len(ours)
    for pair, found in ours.items():
        mine, other = (set(map(tuple, one.inlier_matches)) for one in (found, theirs[pair]))
        assert len(mine & other) > 0.9 * len(mine | other)
        first, second = (
            np.pad(
                photos[pair[i]].keypoints[found.inlier_matches[:, i], :2], ((0, 0), (0, 1)), constant_values=1
            )
            for i in (0, 1)
        )
        assert (
            np.median(
                [
                    cv2.sampsonDistance(a, b, found.F)
                    for a, b in zip(np.float64(first), np.float64(second), strict=True)
                ]
            )
            < 1
        )
        assert (found.E is None) == (lens is None)


def test_colmaps_matcher_finds_the_same_matches_in_these_descriptors(views, out):
    collect(views, out, match="sequential", overlap=1, neighbours=0, max_features=500)
    ours = tool.read_matches(out)
    with pycolmap.Database.open(out / "database.db") as database:
        database.clear_matches()
    exact = pycolmap.FeatureMatchingOptions(sift={"cpu_brute_force_matcher": True})
    pycolmap.match_exhaustive(out / "database.db", exact, device=pycolmap.Device.cpu)
    theirs = tool.read_matches(out)
    assert len(ours) == VIEWS - 1
    for pair, rows in ours.items():
        mine, other = set(map(tuple, rows)), set(map(tuple, theirs[pair]))
        print(len(mine), len(other), len(mine & other))
        assert len(mine & other) > 0.9 * len(mine | other)
