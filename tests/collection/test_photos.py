"""Files as people have them."""

import os

import cv2
import numpy as np
import pytest
import scene
import tifffile
import tool
from PIL import ExifTags, Image

from gpufeat.collection import CollectionError, collect, nvjpeg, pipeline


def turned(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def test_every_form_of_a_photo_gives_the_features_of_the_clean_one(photos, out):
    clean = scene.sample("graf1.png")[200:360, 200:400]
    clean[0, 0] = 255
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
    for name in "16 bits.png", "12 bits.pgm":
        planes = np.stack([forms[name]] * 3)
        tifffile.imwrite(photos / f"{name} planar.tif", planes, photometric="rgb", planarconfig="separate")
        tifffile.imwrite(
            photos / f"{name} in colour.tif", np.dstack(planes), photometric="rgb", byteorder=">"
        )
    hot = forms["12 bits.pgm"].copy()
    hot[0, 0] = 65535
    tifffile.imwrite(photos / "hot pixel.tif", hot)
    Image.fromarray(np.dstack([clean] * 3 + [0 * clean])).save(photos / "padded.bmp")
    Image.fromarray(clean).convert("P").save(photos / "palette.png")
    Image.fromarray(clean).convert("LA").save(photos / "grey and alpha.png")
    Image.fromarray(clean).convert("CMYK").save(photos / "cmyk.tif")
    Image.fromarray(clean).save(photos / "turned.png", exif=turned(8))
    Image.fromarray(clean).save(photos / "bad exif.png", exif=b"Exif\0\0nonsense")
    for orientation in range(2, 9):
        Image.fromarray(clean).save(photos / f"turned{orientation}.tiff", exif=turned(orientation))
    summary = collect(photos, out, match="none")

    found = tool.read_photos(out)
    assert [set(names) for names in summary.duplicates] == [set(found)]
    assert found.keys() == {path.relative_to(photos).as_posix() for path in photos.rglob("*.*")}
    for name, photo in found.items():
        print(name)
        tool.assert_same_features(photo, found["clean.png"])
        assert (photo.camera.width, photo.camera.height) == (200, 160)


def test_a_hot_column_or_a_black_level_costs_few_features(photos, out):
    twelve_bits = np.uint16(scene.sample("graf1.png")[200:360, 200:400]) * 16
    tifffile.imwrite(photos / "clean.tif", twelve_bits)
    tifffile.imwrite(photos / "offset.tif", twelve_bits + 800)
    tifffile.imwrite(photos / "flat.tif", twelve_bits // 2000 + 30000)
    twelve_bits[:, 99] = 65535
    tifffile.imwrite(photos / "column.tif", twelve_bits)
    assert collect(photos, out, match="none").featureless == ["flat.tif"]
    counts = {name: len(photo.keypoints) for name, photo in tool.read_photos(out).items()}
    assert min(counts["offset.tif"], counts["column.tif"]) > 0.6 * counts["clean.tif"]


def test_a_large_collection_decodes_every_kind_of_jpeg_as_a_small_one_does(photos, tmp_path, monkeypatch):
    """With CUDA, a large one takes nvJPEG for the kinds that it can decode."""
    picture = Image.open(f"{scene.SAMPLES}/graf1.png").crop((200, 200, 451, 363))
    kinds = {f"sampling {i}": {"subsampling": i} for i in range(3)}
    kinds |= {"restarts": {"restart_marker_rows": 1}, "turned": {"exif": turned(6)}, "masked": {}}
    for_the_cpu = {"progressive": {"progressive": True}, "rgb": {"keep_rgb": True}}
    for name, options in (kinds | for_the_cpu).items():
        picture.save(photos / f"{name}.jpg", **options)
    picture.convert("L").save(photos / "grey.jpg")
    picture.convert("CMYK").save(photos / "cmyk.jpg")
    cv2.imwrite(photos / "masked.jpg.png", np.tri(163, 251, 100, np.uint8) * 255)
    (photos / "cut.jpg").write_bytes((photos / "grey.jpg").read_bytes()[:4000])
    small = collect(photos, tmp_path / "small", match="none", max_size=200)

    decoded, decode = [], nvjpeg._Decoder.decode

    def noting(decoder, files):
        results = decode(decoder, files)
        decoded.extend(results)
        return results

    monkeypatch.setattr(nvjpeg._Decoder, "decode", noting)
    monkeypatch.setattr(pipeline, "_LEAST_PHOTOS_FOR_NVJPEG", 0)
    large = collect(photos, tmp_path / "large", match="none", max_size=200)
    assert len(decoded) == (len(kinds) + 1 if nvjpeg._library() else 0)
    assert list(large.skipped) == list(small.skipped) == ["cut.jpg"]
    expected = tool.read_photos(tmp_path / "small")
    for name, photo in tool.read_photos(tmp_path / "large").items():
        tool.assert_same_features(photo, expected[name])


@pytest.mark.parametrize("features", ["sift", "orb"])
def test_mixed_sizes_and_blank_photos_keep_their_coordinates(photos, out, features):
    small = scene.sample("graf1.png")[200:400, 200:450]
    cv2.imwrite(photos / "small.png", small)
    cv2.imwrite(photos / "large.png", small.repeat(3, axis=0).repeat(3, axis=1))
    cv2.imwrite(photos / "blank.JPEG", np.zeros((100, 120), np.uint8))
    cv2.imwrite(photos / "pixel.png", small[:1, :1])
    cv2.imwrite(photos / "thread.png", np.zeros((1, 900), np.uint8))
    tool.run(photos, out, "--features", features, "--max-size", 250, "--match", "exhaustive")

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


def test_masks_and_transparency_keep_features_out(photos, out):
    wall = scene.sample("graf1.png")[200:400, 200:500]
    allowed = np.zeros_like(wall)
    allowed[:, 150:] = 255
    (photos / "masks").mkdir()
    files = dict.fromkeys(["a.bmp", "b.bmp", "beside.bmp"], wall)
    files |= dict.fromkeys(["masks/a.bmp.png", "masks/b.png", "beside.bmp.png"], allowed)
    files["cut-out.png"] = np.dstack([wall] * 3 + [allowed])
    files["other cut-out.png"] = np.dstack([np.where(allowed, wall, wall[::-1])] * 3 + [allowed])
    for name, pixels in files.items():
        cv2.imwrite(photos / name, pixels)

    def masked_photos():
        found = tool.read_photos(out)
        assert len(found) == 5
        tool.assert_same_features(found["cut-out.png"], found["other cut-out.png"])
        return {name for name, photo in found.items() if photo.keypoints[:, 0].min() >= 150}

    skipped = collect(photos, out, match="none").skipped
    assert list(skipped) == ["masks/a.bmp.png", "masks/b.png"]
    assert "--masks" in skipped["masks/b.png"]
    assert masked_photos() == {"beside.bmp", "cut-out.png", "other cut-out.png"}
    assert not collect(
        photos, out, match="none", masks=photos / "masks", max_size=200, overwrite=True
    ).skipped
    assert masked_photos() == {"a.bmp", "b.bmp", "beside.bmp", "cut-out.png", "other cut-out.png"}
    (photos / "beside.bmp.png").unlink()
    with pytest.raises(CollectionError, match="no mask for any photo"):
        collect(photos, out, masks=out)
    cv2.imwrite(photos / "masks" / "b.png", allowed[1:])
    assert (
        "is 300x199"
        in collect(photos, out, match="none", masks=photos / "masks", overwrite=True).skipped["b.bmp"]
    )


def test_orbs_pixel_centres_are_right_on_every_level(photos, out):
    """Only then does a half turn take each keypoint to the size less its position."""
    upright = scene.sample("graf1.png")[100:500, 100:600]
    cv2.imwrite(photos / "upright.png", upright)
    cv2.imwrite(photos / "turned.png", upright[::-1, ::-1])
    tool.run(photos, out, "--features", "orb", "--max-features", 500)

    turned, found = (photo.keypoints for photo in tool.read_photos(out).values())
    np.testing.assert_allclose(np.unique(found[:, 2]), 15.5 * 1.2 ** np.arange(8), 1e-5)
    gaps = np.linalg.norm(found[:, None, :2] + turned[:, :2] - (500, 400), axis=2).min(axis=1)
    for scale in np.unique(found[:, 2]):
        assert np.median(gaps[found[:, 2] == scale]) < 0.01


def test_broken_photos_are_named_and_skipped(photos, out, add_frames):
    add_frames(1)
    wall = scene.sample("graf1.png")
    jpeg, png = (cv2.imencode(extension, wall)[1].tobytes() for extension in (".jpg", ".png"))
    broken = {"empty.jpg": b"", "text.png": b"words", "half.jpg": jpeg[:50000], "half.png": png[:50000]}
    tiff, webp = (cv2.imencode(extension, wall)[1].tobytes() for extension in (".tif", ".webp"))
    broken |= {"half.tif": tiff[:50000], "half.jfif": jpeg[:50000], "web.webp": webp, "renamed.jpg": webp}
    broken |= {"phone.HEIC": b"anything", "camera.CR2": b"anything"}
    for name, content in broken.items():
        (photos / name).write_bytes(content)
    Image.fromarray(np.float32(wall)).save(photos / "float.tif")
    (photos / "link.jpg").symlink_to("nowhere")
    (photos / os.fsdecode(b"latin\xe9.jpg")).write_bytes(jpeg)
    (photos / "._frame0.png").write_bytes(b"left by a Mac")
    (photos / "notes.txt").touch()
    (photos / "frame0.NEF").touch()
    (photos / "loop").symlink_to(photos)

    output = tool.run(photos, out, status=3)
    for name in (*broken, "float.tif", "link.jpg", "latin"):
        assert f"Skipped {name}" in output
    assert "13 skipped" in output
    assert "camera.CR2: it is a RAW file; develop it" in output
    assert "Warning" not in output
    assert "1 (.txt)" in output
    assert list(tool.read_photos(out)) == ["frame0.png"]

    (photos / "frame0.png").unlink()
    assert "none of the photos" in tool.run(photos, out / "other.db", status=1)
    assert not (out / "other.db").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--max-features", "0"], 2, "--max-features is 0"),
        (["--ratio", "nan"], 2, "--ratio is nan"),
        (["--camera-model", "ROUND"], 1, "SIMPLE_RADIAL"),
        (["--camera-params", "500,1"], 1, "takes f, cx, cy, k"),
        (["--masks", "nowhere"], 1, "not a folder"),
        ([], 1, "has no photos"),
    ],
)
def test_a_senseless_request_is_refused_before_any_work(photos, out, arguments, status, words):
    assert words in tool.run(photos, out, *arguments, status=status)
    assert not out.exists()


def test_known_intrinsics_are_for_one_size(photos, out, add_frames):
    add_frames(1)
    cv2.imwrite(photos / "larger.png", scene.sample("box.png"))
    with pytest.raises(CollectionError, match="only one size"):
        collect(photos, out, camera_params=[300, 100, 80, 0])
