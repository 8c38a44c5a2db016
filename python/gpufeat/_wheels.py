"""Finds NVIDIA's libraries where pip installs them, which is not on the system's search path."""

import os
import sys
from pathlib import Path


def nvidia_libraries(pattern: str) -> list[str]:
    return [str(path) for folder in sys.path for path in Path(folder).glob(f"nvidia/*/{pattern}")]


def offer_cufft() -> None:
    """Only names the file. It is large, so the first transform loads it."""
    # These releases belong to CUDA 12 and 13.
    found = nvidia_libraries(
        "bin/**/cufft64_1[12].dll" if sys.platform == "win32" else "lib/libcufft.so.1[12]"
    )
    if found:
        os.environ.setdefault("GPUFEAT_CUFFT_LIBRARY", found[0])
