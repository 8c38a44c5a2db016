"""Runs a tutorial's commands as they stand on its page, and checks what the page says that they give."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT, examples
from PIL import Image, ImageStat

DEBIAN_SAMPLE_DATA = "/usr/share/doc/opencv-doc/examples/data"
SAMPLE_DATA = Path(os.environ.get("GPUFEAT_SAMPLE_DATA", DEBIAN_SAMPLE_DATA))
# The picture that each tutorial's programs draw, and what they print.
RESULTS = {
    "find": (
        "found.png",
        r"^6 matches\n(.*\n)+ +(529\.9|530\.0)\d +(279\.9|280\.0)\d +-(19\.9|20\.0)\d +0\.8\d$",
    ),
    "match": ("matches.png", r"^2000 and 2000 features, 193 matches, 18\d verified$"),
    "reconstruct": ("scene.png", r"^3\d\d matches, 3[0-3]\d points; the camera turned by 23\.\d degrees$"),
    "stitch": ("panorama.jpg", r"^3 of 3 photographs, 7[012]\dx4[234]\d, "),
    "track": ("tracks.png", r"^20 frames; the last has 500 tracks, 4[5-9]\d of them"),
}
each_tutorial = pytest.mark.parametrize(
    "tutorial", sorted({page.stem for page in ROOT.glob("docs/tutorials/*.md")} - {"setup"})
)


def check_tutorial(tutorial, start, folder):
    """Runs the command that has that start, in a folder that looks like a checkout after setting up."""
    (folder / "samples").symlink_to(ROOT / "samples")
    if program := shutil.which("gpufeat_match_photos"):
        (folder / "build").symlink_to(Path(program).parent)
    block = next(example for example in examples("sh") if example.path.match(f"tutorials/{tutorial}.md"))
    lines = block.code.replace(DEBIAN_SAMPLE_DATA, str(SAMPLE_DATA)).splitlines()
    script = "\n".join(line for line in lines if line.startswith(("data=", start)))
    script = script.replace("python ", f"{sys.executable} -B ")
    done = subprocess.run(["bash", "-euc", script], cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    name, report = RESULTS[tutorial]
    assert re.search(report, done.stdout, re.M), done.stdout
    with Image.open(folder / name) as picture:
        assert ImageStat.Stat(picture.convert("L")).stddev[0] > 20
