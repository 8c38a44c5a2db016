"""Sphinx's settings for scripts/site.

The pages are plain Markdown, so what only a site needs is added to them here, as they are read. Each public
header counts as a page, and so a link to a header leads to its part of the reference.
"""

import re
import subprocess
from pathlib import Path

from sphinx.application import Sphinx

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HEADERS = "modules/gpufeat/include/opencv2/gpufeat"

project = "gpufeat"
extensions = ["breathe", "myst_parser"]
root_doc = "README"
source_suffix = {".md": "markdown", ".hpp": "restructuredtext"}
include_patterns = ["*.md", "docs/**.md", f"{HEADERS}/*.hpp"]
exclude_patterns = [f"{HEADERS}/opencv_versions.hpp"]
myst_heading_anchors = 4
smartquotes = False

breathe_default_project = project
breathe_default_members = ("members", "undoc-members")
breathe_show_include = False

html_theme = "furo"
html_title = project
html_static_path = ["wide.css"]
html_css_files = ["wide.css"]
html_copy_source = False
html_show_copyright = False
html_additional_pages = {"index": "start.html"}
templates_path = ["."]


def directive(name: str, argument: str, *lines: str) -> str:
    return "\n".join([f"\n```{{{name}}} {argument}", *lines, "```\n"])


def side_bar(readme: str) -> str:
    """Each table at the end of the README becomes a list of pages, under the table's heading."""
    tables = re.findall(r"^\| (.+?) \|.*\n((?:\|.*\n)+)", readme.partition("\n## Manual\n")[2], re.M)
    return "".join(
        directive("toctree", "", ":hidden:", f":caption: {title}", "", *re.findall(r"\((\S+)\.md\)", rows))
        for title, rows in tables
    )


def whole_programs(tutorial: str) -> str:
    """The samples that a tutorial quotes from."""
    quoted = dict.fromkeys(re.findall(r"^```(\w+) (samples/\S+)", tutorial, re.M))
    return "\n## The whole programs\n" + "".join(
        directive("literalinclude", f"/{path}", f":language: {language}", f":caption: {path}")
        for language, path in quoted
    )


def complete_page(_app: Sphinx, name: str, source: list[str]) -> None:
    if name == root_doc:
        source[0] += side_bar(source[0])
    elif name == "docs/reference":
        headers = directive("toctree", "", ":glob:", ":maxdepth: 1", "", f"/{HEADERS}/*")
        source[0] += f"\n## The headers\n{headers}"
    elif name.startswith("docs/tutorials/"):
        source[0] += whole_programs(source[0])
    elif name.startswith(HEADERS):
        header = Path(name).name
        title = f"{header}.hpp\n{'=' * len(header)}===="
        source[0] = f"{title}\n\n.. doxygengroup:: gpufeat_{header}\n   :content-only:\n"


def run_doxygen(app: Sphinx) -> None:
    xml = Path(app.doctreedir).parent / "xml"
    settings = f'{(HERE / "Doxyfile").read_text()}\nXML_OUTPUT = "{xml}"\n'
    subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=ROOT, check=True)
    app.config.breathe_projects = {project: str(xml)}


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", run_doxygen)
    app.connect("source-read", complete_page)
