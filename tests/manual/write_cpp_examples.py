"""Writes a GoogleTest source with a test for each C++ example in the manual.

An example becomes a method of its page's struct in given.hpp, and the compiler names the page's own lines.
"""

import re
import sys
from pathlib import Path

from pages import Example, examples

INCLUDE = re.compile(r"^#include.*", re.M)
# An example that holds the pattern is compiled only where the macro is defined.
CONDITIONS = {r"\bcuda(::|[A-Z])": "GPUFEAT_HAVE_CUDA", r"\bStitcher\b": "HAVE_OPENCV_STITCHING"}


def test_of(example: Example) -> str:
    page = re.sub(r"\W", "", example.path.stem.title()) + (
        "Page" if example.path.suffix == ".md" else "Header"
    )
    name = f"Line{example.line}"
    statements = re.sub(r"//.*", "", example.code)
    macros = [f"defined({macro})" for pattern, macro in CONDITIONS.items() if re.search(pattern, statements)]
    needs_gpumat = "cv::cuda::" in statements
    return "\n".join(
        [
            f"#if {' && '.join(macros) or 1}",
            *INCLUDE.findall(example.code),
            f"struct {page}{name} : given::{page} {{ void run() {{",
            f'#line {example.line} "{example.path}"',
            INCLUDE.sub("", example.code),
            "} };",
            f"TEST({page}, {name}) {{",
            'if (!given::hasGpuMat()) GTEST_SKIP() << "It needs cv::cuda::GpuMat";' if needs_gpumat else "",
            f"{page}{name}().run();",
            "}",
            "#endif\n",
        ]
    )


if __name__ == "__main__":
    tests = [test_of(example) for example in examples("cpp")]
    Path(sys.argv[1]).write_text("\n".join(['#include "given.hpp"', *tests]), encoding="utf-8")
