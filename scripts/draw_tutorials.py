"""Makes the tutorials' input in samples/data, and then their pictures, with the tutorials' own programs.

Run it with a Python that has the gpufeat package and cv2.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROOT = Path(__file__).resolve().parents[1]
PHOTOS = Path(os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data"))
DATA = ROOT / "samples" / "data"
PICTURE_WIDTH = 900
# Each picture's command, to which the picture's path is added.
COMMANDS = {
    "matches": ["match_photos.py", f"{PHOTOS}/graf1.png", f"{PHOTOS}/graf3.png"],
    "tracks": ["track_features.py", f"{PHOTOS}/vtest.avi", "--frames=20"],
    "found-parts": ["find_parts.py", f"{DATA}/tray.jpg", f"{DATA}/bracket.png"],
    "panorama": ["stitch_panorama.py", *(f"{DATA}/view{number}.jpg" for number in (1, 2, 3)), "--output"],
    "scene": ["reconstruct_scene.py", f"{PHOTOS}/leuvenA.jpg", f"{PHOTOS}/leuvenB.jpg", "652"],
}


def read(path: Path) -> Array:
    image = cv2.imread(str(path))
    return sys.exit(f"cannot read {path}") if image is None else image


def write_jpeg(path: Path, image: Array) -> None:
    cv2.imwrite(str(path), image, [cv2.IMWRITE_JPEG_QUALITY, 80, cv2.IMWRITE_JPEG_OPTIMIZE, 1])


def write_parts() -> None:
    """Six brackets on a tray, in uneven light. A washer and a rod hide some of two of them."""
    shape = np.zeros((400, 480), np.uint8)
    outline = [(40, 40), (200, 40), (200, 220), (440, 220), (440, 320), (400, 360), (40, 360)]
    cv2.fillPoly(shape, [np.array(outline, np.int32)], (255,))
    for centre, radius in ((120, 120), 40), ((120, 290), 26), ((350, 290), 32):
        cv2.circle(shape, centre, radius, (0,), cv2.FILLED)
    bracket = cv2.resize(shape, (120, 100), interpolation=cv2.INTER_AREA) / 255
    cv2.imwrite(str(DATA / "bracket.png"), (70 + 130 * bracket).astype(np.uint8))

    random = np.random.default_rng(1)
    tray: Array = 75 + 90 * cv2.GaussianBlur(random.normal(size=(400, 640)), (0, 0), 4)
    poses = (105, 100, 20), (310, 115, -65), (520, 95, 140), (130, 295, -150), (335, 305, 95), (530, 280, -20)
    for x, y, angle in poses:
        motion = cv2.getRotationMatrix2D((59.5, 49.5), -angle, 1) + np.array(
            [[0, 0, x - 59.5], [0, 0, y - 49.5]]
        )
        tray += cv2.warpAffine(bracket, motion, (640, 400)) * (200 - tray)
    tray = tray.astype(np.uint8)
    cv2.circle(tray, (565, 305), 22, (150,), 16, cv2.LINE_AA)
    cv2.line(tray, (215, 30), (400, 190), (30,), 16, cv2.LINE_AA)
    lit = tray * np.linspace(1.15, 0.55, 640) + random.normal(0, 2, tray.shape)
    write_jpeg(DATA / "tray.jpg", lit.clip(0, 255).astype(np.uint8))


def write_views() -> None:
    """Three views of one photograph, as a camera that turns and changes its exposure would take them."""
    photo = read(PHOTOS / "building.jpg")
    wide = np.array([[620, 0, photo.shape[1] / 2], [0, 620, photo.shape[0] / 2], [0, 0, 1]])
    narrow = np.array([[620, 0, 180], [0, 620, 220], [0, 0, 1]])
    for number, (pitch, yaw, gain) in enumerate([(0.5, -17, 0.8), (0, 0, 1), (-0.5, 17, 0.9)], 1):
        mapping = wide @ cv2.Rodrigues(np.radians([pitch, yaw, 0]))[0] @ np.linalg.inv(narrow)
        view = cv2.warpPerspective(photo, mapping, (360, 440), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        write_jpeg(DATA / f"view{number}.jpg", cv2.convertScaleAbs(view, alpha=gain))


def main() -> None:
    write_parts()
    write_views()
    with tempfile.TemporaryDirectory() as folder:
        for name, (program, *arguments) in COMMANDS.items():
            path = Path(folder, f"{name}.png")
            subprocess.run([sys.executable, ROOT / "samples" / program, *arguments, path], check=True)
            picture = read(path)
            scale = min(1, PICTURE_WIDTH / picture.shape[1])
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            write_jpeg(ROOT / "docs" / "figures" / f"{name}.jpg", picture)


if __name__ == "__main__":
    main()
