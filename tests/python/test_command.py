import re
import shutil

import cv2
import numpy as np
import pytest
from support import cuda_only, run_python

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
    assert result.stdout.splitlines()[0] == gpufeat.deviceInfo().splitlines()[0]
    assert int(re.search(r"(\d+) matches", result.stdout)[1]) > 100
    assert int(re.search(r"(\d+) of them fit a homography", result.stdout)[1]) > 100
    picture = cv2.imread("matches.png")
    assert picture.shape == (240, 320 + 290, 3)
    assert (picture[..., 0] != picture[..., 2]).mean() > 0.05


@cuda_only
def test_match_on_cuda_leaves_opencl_alone(folder):
    program = "from gpufeat.__main__ import main; main(); print(open('/proc/self/maps').read())"
    loaded = run_python("-c", program, "match", "A.jpg", "A.jpg").stdout
    assert "libcuda.so" in loaded
    assert "libOpenCL" not in loaded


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


@pytest.fixture
def video(folder, photo):
    """Five frames, whose content moves to the left."""
    writer = cv2.VideoWriter("clip.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (200, 160))
    for left in range(0, 15, 3):
        writer.write(cv2.cvtColor(photo[:160, left : left + 200], cv2.COLOR_GRAY2BGR))
    writer.release()
    return folder / "clip.avi"


def green_in(picture):
    return np.int32(picture[..., 1]) - picture[..., 2] > 80


def test_track_draws_growing_trails_in_a_video(video):
    report = command("track", video, "--points", "20").stdout
    assert re.match(r"5 frames, 2\d tracks, 20 of them in the last frame; drawn in tracks.mp4", report)
    drawn = cv2.VideoCapture("tracks.mp4")
    assert (drawn.get(cv2.CAP_PROP_FRAME_COUNT), drawn.get(cv2.CAP_PROP_FPS)) == (5, 10)
    green = [green_in(drawn.read()[1]).sum() for _ in range(5)]
    assert green[0] == 0 < green[1] < green[4]


def test_track_draws_the_last_frame_in_a_picture(video):
    assert command("track", video, "--points", "1", "--frames", "4", "-o", "last.png").stdout.startswith(
        "4 frames, 1 tr"
    )
    # A dot of 5 pixels, at the end of three steps of 3.
    assert cv2.boundingRect(np.uint8(green_in(cv2.imread("last.png"))))[2:] == (12, 5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.mp4"], "absent.mp4 cannot be read"),
        (["notes.jpg"], "notes.jpg cannot be read"),
        (["clip.avi", "-o", "tracks.txt"], "tracks.txt cannot be written"),
        (["clip.avi", "-o", "absent/tracks.mp4"], "its folder must exist"),
        (["clip.avi", "-o", "./clip.avi"], "is the video itself"),
        (["clip.avi", "--points", "0"], "maxPoints is 0"),
        (["clip.avi", "--frames", "0"], "--frames is 0"),
    ],
)
def test_track_names_a_problem_in_one_line(video, arguments, words):
    before = video.read_bytes()
    result = command("track", *arguments)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert words in result.stderr
    assert (video.read_bytes(), list(video.parent.glob("tracks*"))) == (before, [])


def test_track_says_how_to_get_cv2():
    program = "import runpy, sys; sys.modules['cv2'] = None; runpy.run_module('gpufeat', run_name='__main__')"
    result = run_python("-c", program, "track", "clip.avi")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "pip install opencv-python-headless" in result.stderr
