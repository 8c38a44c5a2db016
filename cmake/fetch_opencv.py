"""Unpacks OpenCV's source into a folder, unless that exists. Usage: fetch_opencv.py VERSION FOLDER

The source comes from OpenCV's own package on the index that pip is set up for. The folder then holds
opencv/ and opencv_contrib/. GPUFEAT_OPENCV_ARCHIVE may name a copy of that package instead.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path

# For each release: the package's own number, and its SHA-256.
PACKAGES = {
    "4.13.0": ("90", "177d75b048021df8a2632cb5998b3827a30143f88540be2791cac5497e8592dd"),
    "5.0.0": ("93", "da0ba61096b08c63cb4440d8fd6f323835cbb78b714c5ba22a39e1db68c83166"),
}


def address_of(file_name: str) -> str:
    # "pip download" would run the package's build script, so pip only finds the address.
    command = [sys.executable, "-m", "pip", "index", "versions", "-vv", "opencv-contrib-python"]
    verbose = os.environ | {"PIP_QUIET": "0"}  # A user's setting would cancel -vv.
    listing = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=verbose
    ).stdout
    found = re.search(rf"(?:https?|file)://\S*-{re.escape(file_name)}", listing)
    if not found:
        raise OSError(f"pip does not list it:\n{listing[-1000:]}")
    return found[0]


def download(file_name: str, folder: str) -> str:
    try:
        return urllib.request.urlretrieve(address_of(file_name), Path(folder, file_name))[0]
    except OSError as problem:
        sys.exit(
            f"Cannot download the source package opencv-contrib-python-{file_name}: {problem}\n"
            "Download it yourself, and set GPUFEAT_OPENCV_ARCHIVE to the file's full path."
        )


def fetch(version: str, folder: Path) -> None:
    number, sha256 = PACKAGES[version]
    print(f"Unpacking OpenCV {version} into {folder}", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive = Path(
            os.environ.get("GPUFEAT_OPENCV_ARCHIVE") or download(f"{version}.{number}.tar.gz", scratch)
        )
        if hashlib.sha256(archive.read_bytes()).hexdigest() != sha256:
            sys.exit(f"{archive} does not have the SHA-256 of opencv-contrib-python {version}.{number}")
        with tarfile.open(archive) as tree:
            tree.extractall(Path(scratch, "tree"))
        shutil.move(next(Path(scratch, "tree").iterdir()), folder)


if __name__ == "__main__" and not Path(sys.argv[2]).is_dir():
    fetch(sys.argv[1], Path(sys.argv[2]))
