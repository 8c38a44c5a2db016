"""Reads the marked declarations of C++ headers, with OpenCV's own parser."""

import importlib
import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_DEFINITIONS = {
    "CV_VERSION_MAJOR": 4,
    "CV_VERSION_MINOR": 13,
    "OPENCV_ABI_COMPATIBILITY": 400,
    "CV_ENABLE_UNROLLED": 0,
}
_GROUPING = re.compile(r"^ *//! @(?:[{}]|name|addtogroup|cond|endcond).*|/\*\* @name(?s:.*?)\*/", re.M)
_LINE_COMMENTS = re.compile(r"(?:^ *//! .*\n)+", re.M)


@dataclass(frozen=True)
class Argument:
    type: str
    name: str
    default: str = ""
    is_input: bool = True
    is_output: bool = False


@dataclass(frozen=True)
class Declaration:
    owner: str  # a class, as in cv.gpufeat.ORB, or a namespace
    name: str
    cpp_name: str
    returns: str
    arguments: tuple[Argument, ...]
    doc: str
    is_static: bool = False


@dataclass
class Class:
    name: str
    base: str
    doc: str
    fields: list[Argument]


@dataclass
class Headers:
    classes: dict[str, Class] = field(default_factory=dict)
    functions: list[Declaration] = field(default_factory=list)
    constants: list[str] = field(default_factory=list)
    field_docs: dict[str, str] = field(default_factory=dict)

    def functions_of(self, owner: str) -> list[Declaration]:
        return [function for function in self.functions if function.owner == owner]

    def read(self, header: Path, opencv: Path) -> None:
        text = _with_block_comments(header.read_text(encoding="utf-8"))
        for doc, name in re.findall(r"/\*\*((?:[^*]|\*(?!/))*)\*/\s*CV_PROP_RW \w+ (\w+)", text):
            self.field_docs[name] = doc
        for title, returns, marks, items, _, doc in _parse(text, opencv):
            keyword, _, name = title.rpartition(" ")
            if keyword.startswith("enum"):
                self.constants += [constant[0].split()[-1] for constant in items]
            elif keyword in ("class", "struct"):
                base = returns.strip(": ").replace("::", ".")
                self.classes[name] = Class(name, base, doc, [Argument(*item[:2]) for item in items])
            elif not keyword:
                owner, _, cpp_name = name.rpartition(".")
                renamed = next((mark[1:] for mark in marks if mark.startswith("=")), cpp_name)
                arguments = tuple(_argument(*item) for item in items)
                self.functions.append(
                    Declaration(owner, renamed, cpp_name, returns or "void", arguments, doc, "/S" in marks)
                )


def _argument(kind: str, name: str, default: str, marks: list[str]) -> Argument:
    kind = "Path" if "/PATH" in marks else kind.removeprefix("gpufeat_")
    return Argument(kind, name, default, "/O" not in marks, "/O" in marks or "/IO" in marks)


def _with_block_comments(text: str) -> str:
    """The parser passes over //! comments, and would give a group's comment to its first member."""
    return _LINE_COMMENTS.sub(
        lambda found: f"/** {found[0].replace('//!', '')} */\n", _GROUPING.sub("", text)
    )


def _parse(text: str, opencv: Path) -> list[Any]:
    sys.path.append(str(opencv / "modules" / "python" / "src2"))
    parser = importlib.import_module("hdr_parser").CppHeaderParser(preprocessor_definitions=_DEFINITIONS)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "header.hpp")
        copy.write_text(text, encoding="utf-8")
        return list(parser.parse(str(copy)))
