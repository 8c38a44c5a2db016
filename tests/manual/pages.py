"""The manual's pages and the public headers, and the code examples in them."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
HEADERS = sorted(ROOT.glob("modules/gpufeat/include/**/*.hpp"))

FENCED = re.compile(r"^ *(?P<fence>```|~~~)(?P<language>.*)\n(?P<code>(?s:.*?))^ *(?P=fence) *$", re.M)
INDENTED = re.compile(r"(?<=\n\n)(?P<language>)(?P<code>(?: {4}.*\n)+)")
DOXYGEN = re.compile(r"[@\\]code(?:\{\.(?P<language>\w+)\})?(?P<code>.*?)[@\\]endcode", re.S)


class Example(NamedTuple):
    path: Path
    line: int
    language: str
    code: str

    def __str__(self) -> str:
        return f"{self.path.name}:{self.line}"


def prose_of(path: Path) -> str:
    """The text with its fenced examples blanked, so that lines keep their numbers."""
    return FENCED.sub(lambda found: "\n" * found[0].count("\n"), path.read_text(encoding="utf-8"))


def examples_in(path: Path) -> list[Example]:
    text = path.read_text(encoding="utf-8")
    in_header = path.suffix == ".hpp"
    others = DOXYGEN.finditer(text) if in_header else INDENTED.finditer(prose_of(path))
    return [
        Example(
            path,
            found.string.count("\n", 0, found.start("code")) + 1,
            found["language"] or ("cpp" if in_header else ""),
            textwrap.dedent(found["code"]),
        )
        for found in (*FENCED.finditer(text), *others)
    ]


_BLOCKS = [example for path in PAGES + HEADERS for example in examples_in(path)]
# A block with a path after its language is a part of that sample, or else a whole file that a reader writes.
QUOTES = [block for block in _BLOCKS if " samples/" in block.language]
FILES = [block for block in _BLOCKS if " " in block.language and block not in QUOTES]
EXAMPLES = [block for block in _BLOCKS if " " not in block.language]


def examples(language: str) -> list[Example]:
    return [example for example in EXAMPLES if example.language == language]
