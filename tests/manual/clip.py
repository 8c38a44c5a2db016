"""A short clip in KITTI's form: a camera that drives on a curve toward a corner between two painted walls."""

import functools

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 320, 200
CAMERA = np.array([[190, 0, 157, 0], [0, 190, 98, 0], [0, 0, 1, 0]])
POSES = np.array(
    [
        [[np.cos(a), 0, np.sin(a), 5 * a + 20 * a * a], [0, 1, 0, 0], [-np.sin(a), 0, np.cos(a), 12 * a]]
        for a in 0.02 * np.arange(1, 6)
    ]
)
# What the odometry samples print when they follow it to within 2% of its length.
REPORT = r"^5 frames, 1\.1 m; drift [01]\.\d\d% at the end, [01]\.\d\d% on average$"


@functools.cache
def frame(number):
    pose = POSES[number]
    pixels = np.dstack([*np.meshgrid(range(WIDTH), range(HEIGHT)), np.ones((HEIGHT, WIDTH))])
    rays = pixels @ (pose[:, :3] @ np.linalg.inv(CAMERA[:, :3])).T
    reach = np.minimum(*((10 - pose[:, 3] @ wall) / (rays @ wall) for wall in ([1, 0, 1], [-1, 0, 1])))
    places = pose[:, 3] + reach[..., None] * rays
    waves = np.random.default_rng(1).normal(0, 6, (3, 30))
    return np.uint8(np.clip(128 + 12 * np.sin(places[..., :2] @ waves[:2] + waves[2]).sum(axis=2), 0, 255))


def write_clip(folder):
    (folder / "image_l").mkdir(parents=True)
    np.savetxt(folder / "calib.txt", CAMERA.reshape(1, 12))
    np.savetxt(folder / "poses.txt", POSES.reshape(-1, 12))
    for number in range(len(POSES)):
        Image.fromarray(frame(number)).save(folder / f"image_l/{number:06}.png")
