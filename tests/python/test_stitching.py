"""Panoramas. The C++ suite compares each stage with OpenCV's."""

import gc
import pickle

import cv2
import numpy as np
import pytest
from support import run_python

import gpufeat
from gpufeat._panorama import largest_rectangle


@pytest.fixture
def views(photo):
    """Two that overlap, and between them one that belongs to neither."""
    wide = cv2.cvtColor(photo, cv2.COLOR_GRAY2BGR)
    return [wide[:, :240].copy(), wide[::-1, :240].copy(), wide[:, 80:].copy()]


def test_the_stitcher_keeps_its_own_copy_of_the_images(views, photo):
    stitcher = gpufeat.Stitcher.create(gpufeat.Stitcher_SCANS)
    status, expected = stitcher.stitch(views)
    assert (status, stitcher.component(), stitcher.leftOut()) == (gpufeat.Stitcher_OK, (0, 2), (1,))
    assert np.abs(np.subtract(expected.shape[:2], photo.shape)).max() <= 2
    assert stitcher.resultMask().mean() > 250
    shifts = [camera.R[0, 2] for camera in stitcher.cameras()]
    assert np.array_equal(stitcher.cameras()[1].K(), stitcher.cameraMatrices()[0][1])
    assert abs(shifts[1] - shifts[0]) == pytest.approx(80, abs=1)

    copies = [view.copy() for view in views]
    stitcher.estimateTransform(copies)
    for image in copies:
        image[:] = 0
    del copies
    gc.collect()
    assert np.array_equal(stitcher.composePanorama()[1], expected)
    stitcher.setTransform(views[::2], *stitcher.cameraMatrices())
    assert np.array_equal(stitcher.composePanorama()[1], expected)
    stitcher.setExposure(gpufeat.Stitcher_GAIN)
    assert (
        stitcher.composePanorama([views[0], views[2] // 2])[1][:, -40:].mean()
        > 0.55 * expected[:, -40:].mean()
    )
    assert stitcher.stitch(views[:2]) == (gpufeat.Stitcher_ERR_NEED_MORE_IMGS, None)


def test_a_rig_survives_pickling(views):
    stitcher = gpufeat.Stitcher(gpufeat.Stitcher_SCANS)
    expected = stitcher.stitch(views[::2])[1]
    rig = stitcher.rig()
    rig.setRoundsAsOpenCV(True)
    assert np.array_equal(pickle.loads(pickle.dumps(rig)).compose(views[::2])[0], expected)


@pytest.fixture
def cv2_on_the_cpu():
    before = cv2.ocl.useOpenCL()
    cv2.ocl.setUseOpenCL(False)
    yield
    cv2.ocl.setUseOpenCL(before)


@pytest.mark.usefixtures("cv2_on_the_cpu")
def test_the_stages_work_alone_as_those_of_cv2_do(views):
    images, corners = [views[0], views[2] // 4 * 3], [(0, 0), (80, 0)]
    masks = [np.full(image.shape[:2], 255, np.uint8) for image in images]
    compensator = cv2.detail.BlocksGainCompensator()
    compensator.feed(corners, images, masks)
    gains = gpufeat.findGains(images, corners, masks)
    assert np.allclose(gains, compensator.getMatGains(), atol=1e-3)
    images = list(map(gpufeat.applyGains, images, gains))
    masks = gpufeat.findSeams(images, corners, masks)
    assert (masks[0][:, 80:] ^ masks[1][:, :160]).all()
    own, stock = gpufeat.ImageBlender(), cv2.detail.MultiBandBlender()
    for blender in own, stock:
        blender.prepare((0, 0, 320, 240))
        for arguments in zip(images, masks, corners, strict=True):
            blender.feed(*arguments)
    assert np.abs(own.blend()[0] - stock.blend(None, None)[0]).max() <= 1


def test_a_crop_is_the_largest_rectangle_without_gaps():
    mask = np.zeros((60, 90), np.uint8)
    mask[10:30, 5:85] = mask[2:58, 40:60] = 255
    assert largest_rectangle(mask) == (slice(10, 30), slice(5, 85))
    large = np.kron(mask, np.ones((13, 13), np.uint8))
    part = large[largest_rectangle(large)]
    assert part.all()
    assert part.size > 0.95 * 20 * 80 * 13**2


def test_the_command_names_what_it_leaves_out_and_crops(views, tmp_path):
    paths = [tmp_path / name for name in ("a.png", "stray.jpg", "b.png")]
    views[2] = cv2.cvtColor(views[2][30:], cv2.COLOR_BGR2BGRA) * np.uint16(257)
    for path, view in zip(paths, views, strict=True):
        cv2.imwrite(str(path), view)

    def stitch(*arguments):
        return run_python("-m", "gpufeat", "stitch", "--scans", "-o", tmp_path / "out.png", *arguments)

    result = stitch("--crop", *paths)
    assert (result.returncode, result.stdout[:18]) == (3, "2 of 3 photographs")
    assert f"Left out {paths[1]}" in result.stderr
    assert np.abs(np.subtract(cv2.imread(str(tmp_path / "out.png")).shape, (210, 320, 3))).max() <= 4
    for arguments, words in (
        (paths[:2], "overlap enough"),
        ((*paths, "-o", paths[0]), "is one of the photographs"),
    ):
        result = stitch(*arguments)
        assert (result.returncode, words in result.stderr) == (1, True)
