"""Runs the manual's Python examples: each page's in order, from the names that it takes for granted."""

import re

import cv2
import numpy as np
import pytest
from pages import examples
from support import ON_CUDA

import gpufeat

# tests/collection runs this page's, which needs a database.
EXAMPLES = [example for example in examples("python") if example.path.name != "collections.md"]


@pytest.fixture
def given(photo, photos, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("photo.jpg", photo)
    orb, features = gpufeat.ORB.create(), gpufeat.DeviceFeatures()
    orb.detectAndComputeAsync(photos, None, features)
    height, width = photo.shape
    return {
        "cv2": cv2,
        "gpufeat": gpufeat,
        "image": photo,
        "next_image": np.roll(photo, 3, axis=1),
        "width": width,
        "height": height,
        "query": features.download(image=0)[1],
        "train": features.download(image=1)[1],
        "focal_length": 400,
        "K": np.float32([[400, 0, width / 2], [0, 400, height / 2], [0, 0, 1]]),
        "R": np.eye(3),
    }


def compiled(example):
    return compile("\n" * (example.line - 1) + example.code, example.path, "exec")


@pytest.mark.parametrize("page", sorted({example.path.name for example in EXAMPLES}))
def test_the_examples_run(page, given):
    on_page = [example for example in EXAMPLES if example.path.name == page]
    for library in re.findall(r"^import (torch|cupy)", "".join(example.code for example in on_page), re.M):
        if not ON_CUDA:
            pytest.skip("needs the CUDA back end")
        pytest.importorskip(library)
    for example in on_page:
        exec(compiled(example), given)


@pytest.mark.parametrize("example", EXAMPLES, ids=str)
def test_an_example_names_only_what_exists(example):
    """This much holds without a GPU. Methods in camel case are gpufeat's, not another library's."""
    compiled(example)
    for name in re.findall(r"\b(?:cv2|gpufeat)(?:\.\w+)+", example.code):
        eval(name)
    known = {name for owner in (cv2, gpufeat, *vars(gpufeat).values()) for name in dir(owner)}
    assert set(re.findall(r"\.([a-z]+[A-Z]\w*)\(", example.code)) <= known
