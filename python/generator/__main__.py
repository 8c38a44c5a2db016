"""Usage: python -m generator INCLUDE_FOLDER OPENCV_SOURCE OUTPUT_FOLDER"""

import sys
from pathlib import Path

from .api import read_api
from .bindings import write_bindings
from .stubs import write_stubs

include, opencv, output = map(Path, sys.argv[1:])
api = read_api(include, opencv)
for name, lines in ("generated.cpp", write_bindings(api)), ("_core.pyi", write_stubs(api)):
    (output / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
