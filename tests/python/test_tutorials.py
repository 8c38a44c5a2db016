"""The tutorials' Python programs."""

import pytest
from pages import ROOT
from support import SAMPLE_DATA, run_python
from tutorials import check_tutorial, each_tutorial


@each_tutorial
def test_it_gives_what_its_page_says(tutorial, tmp_path):
    check_tutorial(tutorial, "python samples/", tmp_path)


@pytest.mark.parametrize(
    ("program", "arguments", "words"),
    [
        ("match_photos", "{}/H1to3p.xml {}/box.png out.png", "H1to3p.xml as an image"),
        ("reconstruct_scene", "{}/box.png {}/home.jpg 500 out.png", "have one size"),
        ("stitch_panorama", "{}/box.png {}/HappyFish.jpg --output=out.png", "overlap enough"),
    ],
)
def test_it_says_why_it_has_no_result(program, arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run_python("-B", ROOT / f"samples/{program}.py", *arguments.replace("{}", SAMPLE_DATA).split())
    assert done.returncode == 1
    assert words in done.stderr
    assert not (tmp_path / "out.png").exists()
