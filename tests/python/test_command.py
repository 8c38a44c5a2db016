import re
import shutil

import cv2
import numpy as np
import pytest
from support import run_python

import gpufeat


def command(*arguments, **variables):
    return run_python("-m", "gpufeat", *arguments, **variables)


@pytest.fixture
def folder(tmp_path, monkeypatch, photo):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("A.jpg", photo)
    cv2.imwrite("vue é.tif", np.uint16(photo[20:, 30:]) * 257)
    cv2.imwrite("blank.png", np.zeros((50, 60, 4), np.uint8))
    (tmp_path / "notes.jpg").write_text("not a picture")
    return tmp_path


def test_info_names_the_device_or_why_there_is_none(tmp_path):
    found = command("info")
    assert found.returncode == 0
    assert gpufeat.deviceInfo().splitlines()[0] in found.stdout
    none = command("info", OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES=None, CUDA_VISIBLE_DEVICES="")
    assert none.returncode == 1
    assert "install the GPU's OpenCL driver" in none.stdout


@pytest.mark.parametrize("features", ["sift", "orb"])
def test_match_draws_the_matches(folder, features):
    result = command("match", "A.jpg", "vue é.tif", "--features", features)
    assert int(re.search(r"(\d+) matches", result.stdout)[1]) > 100
    assert int(re.search(r"(\d+) of them fit a homography", result.stdout)[1]) > 100
    picture = cv2.imread("matches.png")
    assert picture.shape == (240, 320 + 290, 3)
    assert (picture[..., 0] != picture[..., 2]).mean() > 0.05


def test_match_takes_a_picture_without_features(folder):
    assert "0 matches" in command("match", "A.jpg", "blank.png", "-o", "none.jpg").stdout
    assert cv2.imread("none.jpg") is not None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.jpg"], "absent.jpg cannot be read"),
        (["notes.jpg"], "notes.jpg cannot be read"),
        (["A.jpg", "-o", "picture.txt"], "picture.txt cannot be written"),
        (["A.jpg", "-o", "absent/picture.png"], "its folder must exist"),
        (["blank.png", "-o", "./A.jpg"], "is one of the photographs"),
    ],
)
def test_match_names_a_problem_in_one_line(folder, arguments, words):
    shutil.copy("A.jpg", "before")
    result = command("match", "A.jpg", *arguments)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert words in result.stderr
    assert (folder / "A.jpg").read_bytes() == (folder / "before").read_bytes()


@pytest.mark.parametrize(
    ("image", "part", "options"),
    [
        ("scene.png", "part.png", []),
        ("deep.png", "part.png", ["--edges"]),
        ("deep.png", "cut-out.png", ["--scales", "0.9", "1.1"]),
        ("scene.png", "cut-out.png", []),
        ("scene.png", "spoilt.png", ["--mask", "mask.png"]),
        ("negative.png", "part.png", ["--polarity", "global", "--angles", "80", "100"]),
    ],
)
def test_find_lists_and_draws_a_turned_part(folder, photo, image, part, options):
    cut = cv2.rotate(photo[100:180, 60:160], cv2.ROTATE_90_COUNTERCLOCKWISE)
    mask = cv2.circle(np.zeros_like(cut), (40, 50), 38, 255, cv2.FILLED)
    spoilt = cut & mask
    files = dict(
        scene=photo, deep=np.uint16(photo) * 257, negative=~photo, part=cut, spoilt=spoilt, mask=mask
    )
    for name, pixels in (files | {"cut-out": np.dstack([spoilt] * 3 + [mask])}).items():
        cv2.imwrite(f"{name}.png", pixels)
    lines = command("find", image, part, "--min-score", "0.9", *options).stdout.splitlines()
    assert lines[0] == "1 matches, drawn in found.png"
    np.testing.assert_allclose(np.float32(lines[2].split()), [1, 109.5, 139.5, 90, 1, 1], atol=0.1)
    assert (cv2.imread("found.png").std(axis=2) > 50).sum() > 300


def test_find_never_draws_over_its_input(folder):
    result = command("find", "A.jpg", "blank.png", "-o", "blank.png")
    assert (result.returncode, "is one of the photographs" in result.stderr) == (1, True)
