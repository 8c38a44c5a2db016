"""Runs each C++ sample as a user does. scripts/test --python runs the Python ones."""

import re
import subprocess
from pathlib import Path

import pytest
from clip import REPORT
from pages import ROOT
from PIL import Image, ImageStat
from tutorials import check_tutorial, each_tutorial

pytestmark = pytest.mark.usefixtures("user_folder")

# The arguments, of which the first is a file to read, and what the sample must print.
RUNS = {
    "compare_with_opencv": (
        "A.jpg B.jpg",
        r"has (\d+) of OpenCV's \1 keypoints, \1 with.*\n.* the same matches",
    ),
    "draw_scale_space": ("A.jpg out.png", r"\d{3} keypoints drawn"),
    "find_parts": ("A.jpg part.png out.png", r"^1 matches\n.*\n +239\.[45]\d +114\.[45]\d "),
    "match_photos": ("A.jpg B.jpg out.png sift", r"\d{3} verified"),
    "mean_shift": ("A.jpg out.png", r"\d{2,3} regions drawn"),
    "odometry": ("KITTI_sequence_1 out.png --points=150", REPORT),
    "reconstruct_scene": ("leuvenA.jpg leuvenB.jpg 326 out.png", r"turned by 2[234]\.\d degrees"),
    "stereo_cloud": ("aloeL.jpg aloeR.jpg out.png out.ply", r"\d{5} points written"),
    "stitch_panorama": ("A.jpg B.jpg C.jpg --output=out.png", r"3 of 3 photographs, 5\d\dx2\d\d"),
    "track_features": ("vtest.avi out.png --frames=3", r"^3 frames"),
}
each_sample = pytest.mark.parametrize("sample", sorted(path.stem for path in ROOT.glob("samples/*.cpp")))


def run(sample, arguments, status=0):
    """Returns all that it printed."""
    command = [f"gpufeat_{sample}", *arguments.split()]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)
    assert done.returncode == status, done.stdout
    return done.stdout


@each_sample
def test_it_reports_its_result_and_draws_it(sample):
    arguments, report = RUNS[sample]
    assert re.search(report, run(sample, arguments), re.M)
    if "out.png" in arguments:
        with Image.open("out.png") as picture:
            assert ImageStat.Stat(picture.convert("L")).stddev[0] > 20


@each_tutorial
def test_it_gives_what_its_tutorial_says(tutorial, user_folder):
    check_tutorial(tutorial, "build/gpufeat_", user_folder)


@each_sample
def test_without_arguments_it_shows_its_usage(sample):
    assert "usage: " in run(sample, "", status=2).lower()


@each_sample
def test_it_names_a_file_that_it_cannot_read(sample):
    first = Path(RUNS[sample][0].split()[0])
    (unreadable := first / "poses.txt" if first.is_dir() else first).write_text("no picture")
    assert re.search(f"cannot (read|open) {unreadable}", run(sample, RUNS[sample][0], status=1))
    assert not Path("out.png").exists()


@pytest.mark.parametrize(
    ("sample", "arguments", "status", "words"),
    [
        ("stitch_panorama", "A.jpg B.jpg --feature=sift", 1, "unknown option --feature;"),
        ("stitch_panorama", "A.jpg B.jpg -o out.png", 1, "unknown option -o;"),
        ("stitch_panorama", "A.jpg B.jpg --surface=spere", 1, "it must be plane, cylinder, sphere or scan"),
        ("stitch_panorama", "A.jpg B.jpg --output=out", 1, "give it an ending"),
        ("stitch_panorama", "A.jpg B.jpg --help", 2, "--surface="),
        ("track_features", "vtest.avi --headles", 1, "unknown option --headles;"),
        ("odometry", "KITTI_sequence_1 out.png --points=many", 2, "--points"),
        ("mean_shift", "A.jpg out.png ten", 2, "ten"),
        ("reconstruct_scene", "A.jpg B.jpg wide out.png", 2, "FOCAL_LENGTH"),
        ("match_photos", "A.jpg B.jpg out.png surf", 2, "orb|sift"),
    ],
)
def test_a_wrong_option_is_refused(sample, arguments, status, words):
    assert words in run(sample, arguments, status)
    assert not [*Path().glob("out*"), *Path().glob("panorama*")]


def test_the_comparison_also_uses_sift():
    assert "finds the same matches" in run("compare_with_opencv", "A.jpg B.jpg sift")


def test_odometry_also_runs_on_opencv():
    report = run("odometry", "KITTI_sequence_1 out.png --opencv")
    # Its unrefined five-point poses are rough on steps this short. A wrong sign would give 200%.
    assert float(re.search(r"drift (\S+)%", report)[1]) < 50
