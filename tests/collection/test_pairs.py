"""The ways to choose pairs, and the report."""

from html.parser import HTMLParser

import cv2
import numpy as np
import pytest
import scene
import tool
from PIL import ExifTags, Image

from gpufeat.collection import CollectionError, collect

SCENES = ["graf1.png", "starry_night.jpg", "baboon.jpg", "building.jpg"]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Ten overlapping views of each scene, in no order, and a photo of something else."""
    folder = tmp_path_factory.mktemp("mixed")
    numbers = iter(np.random.default_rng(0).permutation(40))
    for name in SCENES:
        for left in range(0, 300, 30):
            cv2.imwrite(
                folder / f"{next(numbers)} {name}.bmp", scene.sample(name)[200:360, left : left + 200]
            )
    cv2.imwrite(folder / "alone.png", scene.sample("box.png"))
    return folder


@pytest.mark.parametrize("features", ["sift", "orb"])
def test_retrieval_finds_the_groups_of_every_pair_with_far_fewer(mixed, out, features):
    settings = {"features": features, "max_features": 300, "overwrite": True}
    full = collect(mixed, out, **settings)
    found = collect(mixed, out, match="retrieval", neighbours=2, **settings)
    assert found.groups == full.groups
    assert [len({name.split()[1] for name in names}) for names in found.groups] == [1] * 4
    assert found.unconnected == full.unconnected == ["alone.png"]
    assert full.tried_pairs == 820 > 1.5 * found.tried_pairs
    assert found.verified_pairs > 0.95 * full.verified_pairs


def test_a_sequence_closes_its_loop(photos, out):
    wall = scene.sample("graf1.png")
    for i, angle in enumerate(np.radians(range(0, 360, 30))):
        x, y = int(300 + 200 * np.cos(angle)), int(220 + 200 * np.sin(angle))
        cv2.imwrite(photos / f"{i}.png", wall[y : y + 200, x : x + 200])
    collect(photos, out, match="sequential", overlap=2, neighbours=0)
    assert list(tool.read_matches(out)) == [
        (f"{i}.png", f"{j}.png") for i in range(12) for j in (i + 1, i + 2) if j < 12
    ]
    collect(photos, out, match="sequential", overlap=2, neighbours=3)
    assert len(tool.read_geometries(out)["0.png", "11.png"].inlier_matches) > 15


def test_gps_pairs_the_nearest_photos_even_across_the_date_line(photos, out):
    places = {"a": (179.9999, "E"), "b": (179.99, "E"), "c": (179.9999, "W"), "d": (179.991, "E")}
    for name, (longitude, side) in places.items():
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(
            {1: "N", 2: (10, 0, 0), 3: side, 4: (longitude, 0, 0)} | ({6: 5} if name < "c" else {})
        )
        Image.fromarray(scene.sample("box.png")).save(photos / f"{name}.jpg", exif=exif)
    collect(photos, out, match="gps", neighbours=1)
    assert list(tool.read_matches(out)) == [("a.jpg", "c.jpg"), ("b.jpg", "d.jpg")]


def test_a_list_names_pairs_in_either_order_and_with_spaces(photos, out, add_frames, tmp_path):
    add_frames(3)
    (photos / "frame2.png").rename(photos / "my last.png")
    listed = tmp_path / "pairs.txt"
    listed.write_bytes(b"\xef\xbb\xbf# chosen\r\nframe1.png\tframe0.png\r\n\r\nmy last.png frame1.png\r\n")
    collect(photos, out, pairs=listed)
    assert list(tool.read_matches(out)) == [("frame0.png", "frame1.png"), ("frame1.png", "my last.png")]
    listed.write_text("frame0.png frame1.png\nframe0.png frame9.png\n")
    with pytest.raises(CollectionError, match="line 2 of"):
        collect(photos, out, pairs=listed)


def test_names_stay_text_in_the_report(photos, out, add_frames):
    add_frames(2)
    names = ["<script>a & b.png", "<img src=x>'\".png", "<b>.jpg"]
    (photos / names[0]).write_bytes((photos / "frame0.png").read_bytes())
    cv2.imwrite(photos / names[1], scene.sample("box.png"))
    (photos / names[2]).touch()
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(collect(photos, out).report.read_text())
    assert not tags & {"script", "img", "b"}
    assert {names[0], names[1], f"{names[0]} = frame0.png", f"{names[2]}: it is empty"} <= set(texts)
