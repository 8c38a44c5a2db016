"""The package beside other libraries, and without them."""

import subprocess

import pytest
from support import SAMPLE_DATA, run_python

import gpufeat

USE = f"""
import gpufeat, pickle
image = gpufeat._core._read_image("{SAMPLE_DATA}/graf1.png", 1)[:200, :200]
orb = gpufeat.ORB()
points, rows = orb.detectAndCompute(image, None)
assert (orb.compute(image, points)[1] == rows).all()
match = gpufeat.BFMatcher(gpufeat.NORM_HAMMING).match(rows, rows)[5]
assert (match.queryIdx, match.trainIdx, match.distance) == (5, 5, 0)
assert type(points[0]) is gpufeat.KeyPoint and type(match) is gpufeat.DMatch
print(type(points[0]).__module__)
"""


def test_only_the_entry_point_is_exported():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", gpufeat._core.__file__], text=True)
    assert symbols.split() == ["PyInit__core"]


def test_it_needs_no_library_beyond_the_compilers():
    needed = subprocess.check_output(["ldd", gpufeat._core.__file__], text=True).lower()
    assert "libc.so" in needed
    assert [name for name in ("opencv", "opencl", "libcud", "libz", "png", "jpeg") if name in needed] == []


def test_importing_it_imports_no_other_package():
    result = run_python("-c", "import gpufeat, sys; print(*{'cv2', 'numpy', 'torch'} & set(sys.modules))")
    assert (result.returncode, result.stdout.strip()) == (0, "")


@pytest.mark.parametrize(
    ("start", "maker"),
    [
        ("import cv2", "cv2"),
        ("", "cv2"),
        ("import os, sys; sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL); import cv2", "cv2"),
        ("import sys; sys.modules['cv2'] = None", "gpufeat._records"),
    ],
    ids=["cv2 first", "cv2 later", "global symbols", "no cv2"],
)
def test_it_works_with_and_without_cv2(start, maker):
    result = run_python("-c", start + USE)
    assert (result.stdout.strip(), result.stderr) == (maker, "")


@pytest.mark.parametrize("missing", ["driver", "loader"])
def test_without_a_device_it_imports_and_a_call_says_what_to_install(missing, tmp_path):
    hidden = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": None, "CUDA_VISIBLE_DEVICES": ""}
    if missing == "loader":
        hidden["OPENCV_OPENCL_RUNTIME"] = "disabled"
    problem = run_python("-c", USE, GPUFEAT_BACKEND=None, **hidden).stderr
    assert "gpufeat.error: gpufeat has no device to run on" in problem
    assert "install" in problem
