"""scripts/test --manual runs these, with the built samples on PATH."""

from pathlib import Path

import pytest
from clip import write_clip
from PIL import Image
from tutorials import SAMPLE_DATA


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
    for name, factor in (("aloeL.jpg", 4), ("aloeR.jpg", 4), ("leuvenA.jpg", 2), ("leuvenB.jpg", 2)):
        with Image.open(SAMPLE_DATA / name) as view:
            view.reduce(factor).save(name, quality=95)
    with (SAMPLE_DATA / "vtest.avi").open("rb") as video:
        Path("vtest.avi").write_bytes(video.read(150_000))
    write_clip(tmp_path / "KITTI_sequence_1")
    return tmp_path
