"""Draws gpufeat's times beside its peers', from the benchmark's output."""

import argparse
import csv
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

ROWS = {
    "orb/hd": "ORB, 1080p, 2000 features",
    "sift/hd": "SIFT, 1080p",
    "fast/hd": "FAST, 1080p",
    "gftt/hd": "Good features, 1080p, 2000",
    "harris/4k/queued": "Harris response, 4K *",
    "knn2/hamming-8192": "Two nearest of 8192², Hamming",
    "knn2/sift-8192": "Two nearest of 8192², SIFT",
    "ccoeff-normed/hd/32": "Template of 32×32 in 1080p",
    "ccoeff-normed/hd/128": "Template of 128×128 in 1080p",
    "integral/4k/queued": "Integral image, 4K *",
    "warp/spherical/4k-bgr/queued": "Spherical warp, 4K colour *",
    "mean-shift/hd/sp10-sr20": "Mean-shift, 1080p",
    "color-disp/4k/queued": "Disparity colours, 4K *",
    "reproject/4k-xyzw/queued": "Reprojection, 4K *",
    "mul-spectrums/4k/queued": "Product of spectra, 4K *",
}
NOTES = """* One call's share of 20 that are queued together.
† Hollow marks: measured separately on the same model of card, not by gpufeat's benchmark.
CUDA-ORB and CudaSift do less work than OpenCV's algorithms, and give other features.
OpenCV's OpenCL detectors also bring their keypoints to the host."""
GREY = "#555555"


class Series(NamedTuple):
    label: str
    marker: str
    colour: str
    size: float


# By the benchmark's names for back ends. Shapes tell them apart without the colours.
SERIES = {
    "cuda": Series("gpufeat, CUDA", "o", "#0060a8", 9),
    "opencl": Series("gpufeat, OpenCL", "D", "#56b4e9", 5.5),
    "cv::cuda": Series("cv::cuda", "s", "#d55e00", 7),
    "cv-opencl": Series("OpenCV's OpenCL", "v", "#e69f00", 7),
}
TIMED_PEERS = "cv::cuda", "cv-opencl", "npp"
OTHER = Series("Fastest other library", "^", GREY, 7)


class Time(NamedTuple):
    ms: float
    backend: str
    is_baseline: bool

    @property
    def name(self) -> str:
        known = SERIES[self.backend].label if self.backend in SERIES else self.backend.replace("npp", "NPP")
        return known + " †" * self.is_baseline


def read_times(measured: Path, baselines: Path) -> dict[str, dict[str, Time]]:
    """By case and back end. Of a baseline and a measured time, the shorter counts."""
    times: dict[str, dict[str, Time]] = defaultdict(dict)
    for path in (baselines, measured):
        for number, row in enumerate(csv.reader(path.read_text().splitlines()), 1):
            # OpenCV's log lines start with a bracket.
            if not row or row[0] == "case" or row[0].startswith("["):
                continue
            try:
                case, backend, ms = row
                if not 0 < float(ms) < math.inf:
                    raise ValueError(ms)
            except ValueError:
                sys.exit(f"{path}:{number} is not a case, a back end and a time above 0")
            time = Time(float(ms), backend, path is baselines)
            known = times[case].get(backend, time)
            times[case][backend] = min(time, known) if known.is_baseline else time
    return times


def mark(series: Series, x: list[float], y: list[float], hollow: bool = False) -> Line2D:
    return Line2D(
        x,
        y,
        linestyle="",
        label=series.label,
        marker=series.marker,
        markersize=series.size,
        color=series.colour,
        markerfacecolor="white" if hollow else series.colour,
    )


def draw_row(axes: Axes, y: int, case: str, times: dict[str, Time]) -> None:
    peers = sorted(time for time in times.values() if time.is_baseline or time.backend in TIMED_PEERS)
    if "cuda" not in times or not peers:
        sys.exit(f"{case} needs a time on cuda and one of a GPU peer")
    ours, fastest = times["cuda"], peers[0]
    axes.plot([ours.ms, fastest.ms], [y, y], color="#c4d7e6", linewidth=3)
    others = [time for time in peers if time.backend not in SERIES][:1]
    for time in [times[backend] for backend in SERIES if backend in times] + others:
        axes.add_line(mark(SERIES.get(time.backend, OTHER), [time.ms], [y], time.is_baseline))
    for time in others:
        axes.text(time.ms, y - 0.24, time.name, ha="center", size=7.5, color=GREY)
    axes.annotate(
        f"{ours.ms:.2g}",
        (ours.ms, y),
        (-8, 0),
        textcoords="offset points",
        ha="right",
        va="center",
        size=8.5,
        color=SERIES["cuda"].colour,
    )
    beside = axes.get_yaxis_transform()
    axes.text(
        1.105, y, f"{fastest.ms / ours.ms:.1f}×", transform=beside, ha="right", va="center", weight="bold"
    )
    axes.text(1.12, y, fastest.name, transform=beside, va="center", size=9, color=GREY)


def draw(times: dict[str, dict[str, Time]], card: str, picture: Path) -> None:
    # Text stays text, and the same figures give the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gpufeat"})
    figure, axes = plt.subplots(figsize=(9.6, 7))
    figure.subplots_adjust(left=0.27, right=0.8, top=0.88, bottom=0.175)
    axes.set_xscale("log")
    for y, case in enumerate(ROWS):
        draw_row(axes, y, case, times[case])
    axes.set_yticks(range(len(ROWS)), list(ROWS.values()))
    axes.set_xlim(left=axes.get_xlim()[0] / 2)
    axes.set_ylim(len(ROWS) - 0.4, -0.8)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("Milliseconds, on a logarithmic scale; left is faster")
    axes.tick_params(axis="y", length=0)
    axes.grid(color="#e8e8e8")
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.text(1.02, 0.99, "gpufeat's CUDA against\nthe fastest peer", transform=axes.transAxes, size=9)
    figure.suptitle(f"{card}: the time for one call, with the data on the device", weight="bold")
    keys = [mark(series, [], []) for series in (*SERIES.values(), OTHER)]
    figure.legend(handles=keys, ncols=len(keys), loc="center", bbox_to_anchor=(0.5, 0.93), frameon=False)
    figure.text(0.02, 0.015, NOTES, size=8.5, color=GREY)
    # An opaque ground keeps it legible on dark pages.
    figure.savefig(picture, facecolor="white", metadata={"Date": None})


def main() -> None:
    figures = Path(__file__).resolve().parents[1] / "docs" / "figures"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=Path, default=figures / "h100.csv", help="the benchmark's output")
    parser.add_argument("--baselines", type=Path, default=figures / "h100-baselines.csv")
    parser.add_argument("--card", default="NVIDIA H100", help="the GPU's name, for the title")
    parser.add_argument("--picture", type=Path, default=figures / "h100.svg", help="an .svg or .png file")
    arguments = parser.parse_args()
    try:
        draw(read_times(arguments.times, arguments.baselines), arguments.card, arguments.picture)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
