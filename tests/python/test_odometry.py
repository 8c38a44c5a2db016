"""The sample, on a generated clip."""

import re

import cv2
import pytest
from clip import REPORT, write_clip
from pages import ROOT
from support import run_python


@pytest.fixture
def odometry(tmp_path):
    write_clip(tmp_path)
    return lambda *options: run_python(ROOT / "samples/odometry.py", tmp_path, tmp_path / "out.png", *options)


def test_it_follows_the_path_and_draws_it(odometry, tmp_path):
    assert re.match(REPORT, odometry("--points", "150").stdout)
    picture = cv2.imread(str(tmp_path / "out.png"))
    for colour in (0, 0, 0), (0, 140, 255):
        assert (picture == colour).all(axis=2).sum() > 300


def test_it_also_runs_on_opencv(odometry):
    # Its unrefined five-point poses are rough on steps this short. A wrong sign would give 200%.
    assert float(re.search(r"drift (\S+)%", odometry("--opencv").stdout)[1]) < 50


def test_it_names_a_file_that_it_cannot_read(odometry, tmp_path):
    (tmp_path / "calib.txt").write_text("no camera")
    result = odometry()
    assert (result.returncode, result.stderr) == (
        1,
        f"cannot read {tmp_path}/calib.txt as lines of 12 numbers\n",
    )
