"""The scripts that read the benchmark's output."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from pages import ROOT

FIGURES = ROOT / "docs" / "figures"


def labels_of(picture):
    return [text.text for text in ElementTree.parse(picture).iterfind(".//{*}text")]


@pytest.fixture
def plot(tmp_path):
    def run(added="", without="nothing"):
        """Draws the kept times with these changes, and returns the chart's labels or the complaint."""
        kept = [line for line in (FIGURES / "h100.csv").read_text().splitlines() if without not in line]
        times, picture = tmp_path / "times.csv", tmp_path / "chart.svg"
        times.write_text("\n".join([*kept, *added.split()]))
        command = [sys.executable, ROOT / "scripts" / "plot_speed.py", "--times", times, "--picture", picture]
        done = subprocess.run(command, capture_output=True, text=True)
        assert picture.exists() == (done.returncode == 0)
        return labels_of(picture) if picture.exists() else done.stderr

    return run


def test_the_chart_in_the_readme_shows_the_times_beside_it(plot):
    assert labels_of(FIGURES / "h100.svg") == plot(), "run scripts/plot-speed"


@pytest.mark.parametrize(
    ("added", "gain", "peer"),
    [
        ("warp/spherical/4k-bgr/queued,cuda,0.001", "159.0×", "cv::cuda †"),
        ("orb/hd,cuda,0.001", "378.0×", "CUDA-ORB †"),
        ("orb/hd,cuda,0.001 orb/hd,npp,0.25 orb/hd,cv-cpu,0.1 orb/hd,opencl,0.1", "250.0×", "NPP"),
        ("integral/4k/queued,cuda,0.2 case,backend,ms [WARN] integral/4k/queued,npp,0.1", "0.5×", "NPP"),
    ],
)
def test_the_gain_is_over_the_fastest_gpu_peer_and_baselines_are_marked(plot, added, gain, peer):
    labels = plot(added)
    assert labels[labels.index(gain) + 1] == peer


def test_a_missing_time_is_refused(plot):
    assert "fast/hd needs a time" in plot(without="fast/hd,cuda")


@pytest.mark.parametrize("row", ["orb/hd,cuda", "orb/hd,cuda,0", "orb/hd,cuda,nan"])
def test_a_malformed_row_is_refused(plot, row):
    assert "is not a case, a back end and a time" in plot(row)


def test_gaps_are_ranked_with_the_worst_first(tmp_path):
    rows = """case,backend,ms
        orb/hd,cuda,1 orb/hd,cv::cuda,8 orb/hd,npp,4 fast/hd,cuda,3 fast/hd,cv::cuda,2
        fast/hd/host,cuda,5 fast/hd/host,cv-cpu,50
        survey/orb/size/960x1080,cuda,1 survey/orb/size/1920x1080,cuda,6 survey/orb/content/noise,cuda,30"""
    (tmp_path / "times.csv").write_text("\n".join(rows.split()))
    command = [sys.executable, ROOT / "scripts" / "rank-gaps", tmp_path / "times.csv"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"^ +([\d.]+) +([^,]+)", report, re.M) == [
        ("1.50", "fast/hd"),
        ("0.25", "orb/hd"),
        ("0.10", "fast/hd/host"),
        ("5.00", "survey/orb/content/noise"),
        ("3.00", "survey/orb/size/*"),
    ]
