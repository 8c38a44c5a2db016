"""scripts/test --manual runs these, with the built samples on PATH."""

import os
from pathlib import Path

import pytest
from clip import write_clip
from PIL import Image

SAMPLE_DATA = Path(os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data"))


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    """The working folder, with small files of the names that the manual uses."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with Image.open(SAMPLE_DATA / "graf1.png") as wall:
        for name, left in (("A", 100), ("B", 220), ("C", 340)):
            wall.crop((left, 200, left + 320, 440)).save(f"{name}.jpg", quality=95)
        wall.crop((300, 280, 380, 350)).save("part.png")
    for name in ("aloeL.jpg", "aloeR.jpg"):
        with Image.open(SAMPLE_DATA / name) as view:
            view.reduce(4).save(name, quality=95)
    with (SAMPLE_DATA / "vtest.avi").open("rb") as video:
        Path("vtest.avi").write_bytes(video.read(150_000))
    write_clip(tmp_path / "KITTI_sequence_1")
    return tmp_path
