"""Files as people have them."""

import os
import struct

import cv2
import numpy as np
import pytest
import scene
import tool
from PIL import ExifTags, Image


def turned(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def colour_tiff(grey):
    """Of 16 bits, which neither Pillow nor the wheel can write."""
    pixels = cv2.merge([grey] * 3).tobytes()
    height, width = grey.shape
    tags = {256: width, 257: height, 258: 16, 262: 2, 273: 8, 277: 3, 278: height, 279: len(pixels)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return (
        b"II*\0"
        + struct.pack("<I", 8 + len(pixels))
        + pixels
        + struct.pack("<H", len(tags))
        + entries
        + bytes(4)
    )


def test_every_form_of_a_photo_gives_the_features_of_the_clean_one(photos, out, on_cluster):
    clean = scene.sample("graf1.png")[200:360, 200:400]
    (photos / "été 2024" / "day 1").mkdir(parents=True)
    forms = {
        "clean.png": clean,
        "été 2024/day 1/Café ü 写真.PNG": clean,
        "colour.bmp": cv2.cvtColor(clean, cv2.COLOR_GRAY2BGR),
        "alpha.png": cv2.cvtColor(clean, cv2.COLOR_GRAY2BGRA),
        "16 bits.png": clean * np.uint16(257),
        "16 bits in colour.png": cv2.cvtColor(clean * np.uint16(257), cv2.COLOR_GRAY2BGR),
        "12 bits.pgm": np.rint(clean * (4095 / 255)).astype(np.uint16),
    }
    for name, pixels in forms.items():
        assert cv2.imwrite(photos / name, pixels)
    Image.fromarray(forms["16 bits.png"]).save(photos / "16 bits.TIF")
    (photos / "16 bits in colour.tif").write_bytes(colour_tiff(forms["16 bits.png"]))
    Image.fromarray(clean).save(photos / "lossless.webp", lossless=True, exif=turned(6))
    Image.fromarray(clean).save(photos / "turned.png", exif=turned(8))
    Image.fromarray(clean).save(photos / "bad exif.png", exif=b"Exif\0\0nonsense")
    for orientation in range(2, 9):
        Image.fromarray(clean).save(photos / f"turned{orientation}.tiff", exif=turned(orientation))
    tool.run(photos, out, *on_cluster)

    found = tool.read_photos(out)
    assert found.keys() == {path.relative_to(photos).as_posix() for path in photos.rglob("*.*")}
    for name, photo in found.items():
        print(name)
        tool.assert_same_features(photo, found["clean.png"])
        assert (photo.camera.width, photo.camera.height) == (200, 160)


@pytest.mark.parametrize("features", ["sift", "orb"])
def test_mixed_sizes_and_blank_photos_keep_their_coordinates(photos, out, on_cluster, features):
    small = scene.sample("graf1.png")[200:400, 200:450]
    cv2.imwrite(photos / "small.png", small)
    cv2.imwrite(photos / "large.png", small.repeat(3, axis=0).repeat(3, axis=1))
    cv2.imwrite(photos / "blank.JPEG", np.zeros((100, 120), np.uint8))
    cv2.imwrite(photos / "pixel.png", small[:1, :1])
    cv2.imwrite(photos / "thread.png", np.zeros((1, 900), np.uint8))
    tool.run(photos, out, "--features", features, "--max-size", 250, "--match", "exhaustive", *on_cluster)

    found, matches = tool.read_photos(out), tool.read_matches(out)
    assert len(found["blank.JPEG"].keypoints) == len(found["pixel.png"].keypoints) == 0
    assert found["large.png"].camera.width == 750
    np.testing.assert_allclose(
        found["large.png"].keypoints, found["small.png"].keypoints * (3, 3, 3, 1), 1e-5
    )
    same = matches.pop(("large.png", "small.png"))
    assert len(same) > 100
    np.testing.assert_array_equal(same[:, 0], same[:, 1])
    assert [len(rows) for rows in matches.values()] == [0] * 9


def test_orbs_pixel_centres_are_right_on_every_level(photos, out, on_cluster):
    """Only then does a half turn take each keypoint to the size less its position."""
    upright = scene.sample("graf1.png")[100:500, 100:600]
    cv2.imwrite(photos / "upright.png", upright)
    cv2.imwrite(photos / "turned.png", upright[::-1, ::-1])
    tool.run(photos, out, "--features", "orb", "--max-features", 500, *on_cluster)

    turned, found = (photo.keypoints for photo in tool.read_photos(out).values())
    np.testing.assert_allclose(np.unique(found[:, 2]), 15.5 * 1.2 ** np.arange(8), 1e-5)
    gaps = np.linalg.norm(found[:, None, :2] + turned[:, :2] - (500, 400), axis=2).min(axis=1)
    for scale in np.unique(found[:, 2]):
        assert np.median(gaps[found[:, 2] == scale]) < 0.01


def test_broken_photos_are_named_and_skipped(photos, out, on_cluster, add_frames):
    add_frames(1)
    wall = scene.sample("graf1.png")
    jpeg, png = (cv2.imencode(extension, wall)[1].tobytes() for extension in (".jpg", ".png"))
    broken = {"empty.jpg": b"", "text.png": b"words", "half.jpg": jpeg[:50000], "half.png": png[:50000]}
    dim = colour_tiff(wall * np.uint16(16))
    broken |= {"12 bits in colour.tif": dim, "half.tif": dim[:50000], "half.jfif": jpeg[:50000]}
    for name, content in broken.items():
        (photos / name).write_bytes(content)
    Image.fromarray(np.float32(wall)).save(photos / "float.tif")
    (photos / "link.jpg").symlink_to("nowhere")
    (photos / os.fsdecode(b"latin\xe9.jpg")).write_bytes(jpeg)
    (photos / "._frame0.png").write_bytes(b"left by a Mac")
    (photos / "notes.txt").touch()
    (photos / "loop").symlink_to(photos)

    output = tool.run(photos, out, status=3)
    for name in (*broken, "float.tif", "link.jpg", "latin"):
        assert f"Skipped {name}" in output
    assert "10 skipped" in output
    assert "uses at most 14 bits" in output
    assert "Warning" not in output
    assert "1 (.txt)" in output
    assert list(tool.read_photos(out)) == ["frame0.png"]

    (photos / "frame0.png").unlink()
    assert "none of the photos" in tool.run(photos, out / "other.db", *on_cluster, status=1)
    assert not (out / "other.db").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--max-features", "0"], 2, "--max-features: is 0"),
        (["--ratio", "nan"], 2, "--ratio: is nan"),
        (["--camera-model", "ROUND"], 1, "SIMPLE_RADIAL"),
        ([], 1, "has no photos"),
    ],
)
def test_a_senseless_request_is_refused_before_any_work(photos, out, arguments, status, words):
    assert words in tool.run(photos, out, *arguments, status=status)
    assert not out.exists()
