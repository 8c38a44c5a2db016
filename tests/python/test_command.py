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
