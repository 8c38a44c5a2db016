"""Reconstructs one of Strecha's scenes from a database, and compares the cameras with the true ones."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pycolmap

_ROW_OF_CENTRE = 7


def _true_centre(scene: Path, name: str) -> list[float]:
    lines = (scene / "gt_dense_cameras" / f"{name}.camera").read_text().splitlines()
    return [float(word) for word in lines[_ROW_OF_CENTRE].split()]


def _describe(scene: Path, database: Path, seed: int) -> str:
    options = pycolmap.IncrementalPipelineOptions(random_seed=seed, num_threads=1, extract_colors=False)
    with tempfile.TemporaryDirectory() as folder:
        models = pycolmap.incremental_mapping(database, scene / "images", folder, options)
    model = max(models.values(), key=lambda found: found.num_reg_images())
    images = [image for image in model.images.values() if image.has_pose]
    found = np.array([image.projection_center() for image in images])
    true = np.array([_true_centre(scene, image.name) for image in images])
    alignment = pycolmap.estimate_sim3d(found, true)
    assert alignment is not None
    errors = 1000 * np.linalg.norm(alignment * found - true, axis=1)
    return (
        f"{len(images)} images, {model.num_points3D()} points; "
        f"camera errors: median {np.median(errors):.1f} mm, worst {np.max(errors):.1f} mm"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path, help="a folder with images/ and gt_dense_cameras/")
    parser.add_argument("database", type=Path)
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=[0, 1, 2], help="one run of the mapper for each"
    )
    given = parser.parse_args()
    pycolmap.logging.minloglevel = 2
    for seed in given.seeds:
        print(f"{given.database}, seed {seed}: {_describe(given.scene, given.database, seed)}", flush=True)


if __name__ == "__main__":
    main()
