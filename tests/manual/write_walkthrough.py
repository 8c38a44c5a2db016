"""Writes the files that docs/architecture.md tells a newcomer to write. Usage: write_walkthrough.py FOLDER"""

import sys
from pathlib import Path

from pages import FILES

for example in FILES:
    path = Path(sys.argv[1], example.language.split()[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text(encoding="utf-8") != example.code:
        path.write_text(example.code, encoding="utf-8")
