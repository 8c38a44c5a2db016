"""What the manual points at exists: pages, headings, files and names."""

import re

import pytest
from pages import FILES, HEADERS, PAGES, ROOT, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
DECLARATIONS = "".join(header.read_text() for header in HEADERS)


def links_of(page):
    """Each target inside the repository, and its anchor."""
    found = re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", prose_of(page))
    return [
        ((page.parent / (name or page.name)).resolve(), anchor) for name, anchor in found if ":" not in name
    ]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    links = links_of(page)
    assert [target for target, _ in links if not target.exists()] == []
    assert [
        f"{target.name}#{name}" for target, name in links if name and name not in anchors_of(target)
    ] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {target for target, _ in links_of(ROOT / "README.md")} == {ROOT / "README.md"}


@each_page
def test_files_that_are_named_exist(page):
    folders = "scripts|samples|python|tests|docs|cmake|modules|src|test|perf|misc|include"
    names = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/.-]*[\w/](?=[`\s)])", page.read_text())
    bases = ROOT, ROOT / "modules" / "gpufeat"
    to_be_written = {file.language.split()[1] for file in FILES if file.path == page}
    names = [name for name in names if name not in to_be_written]
    assert [name for name in names if "..." not in name and not any((b / name).exists() for b in bases)] == []


@each_page
def test_options_of_scripts_are_in_their_usage(page):
    used = re.findall(r"(scripts/[\w-]+) \[?(--[\w-]+)", page.read_text())
    assert [(script, option) for script, option in used if option not in (ROOT / script).read_text()] == []


@each_page
def test_names_in_the_namespace_are_declared(page):
    names = re.findall(r"cv::gpufeat::(\w+)", page.read_text())
    assert [name for name in names if not re.search(rf"\b{name}\b", DECLARATIONS)] == []


def test_every_public_class_and_function_is_in_the_reference():
    """The reference shows what stands in a header's group."""
    public = re.compile(r"CV_EXPORTS(?:_AS\(\w+\)|\w*)\s+(?:\w+\s+)?(\w+)\s*[(:{]")
    groups = [re.findall(r"@addtogroup gpufeat\n.*//! @}", header.read_text(), re.S) for header in HEADERS]
    names = public.findall(DECLARATIONS)
    assert {"ORB", "matchTemplate", "sum", "MatchFilter"} <= set(names)
    assert public.findall("".join(text for group in groups for text in group)) == names
