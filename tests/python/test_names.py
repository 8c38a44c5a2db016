"""Every public C++ name has a Python form, with a stub and a docstring."""

import ast
import re
from pathlib import Path

import cv2
import pytest
from pages import HEADERS
from support import ALGORITHMS, CLASSES

import gpufeat

CPP_ONLY = {
    "AsyncDetector": "Every detector has detectAsync, and Python needs no common type for that",
    "CudaScope": "The arrays' own library lends its stream and its memory",
    "Scope": "It is only the base of the scopes",
    "DeviceFeatures.view": "Other libraries cannot count references to it; copyToAsync takes its place",
    "DeviceMatches.view": "The same",
}
RENAMED = {"sum": "sumElems"}
STUBS = ast.parse(Path(gpufeat.__file__).with_name("_core.pyi").read_text())


def functions_in(text):
    return set(re.findall(r"^[^(;={}]*?[\s>*&](\w+)\([^;]*[;{]", re.sub(r"\bCV_\w+\(\w*\)", "", text), re.M))


def constants_in(text):
    bodies = re.findall(r"\benum\b[^{]*\{([^}]*)\}", text)
    return {name for body in bodies for name in re.findall(r"(\w+)\s*(?:=[^,]*)?(?:,|$)", body.strip())}


def names_in(header):
    """Whether or not they are marked for the generator."""
    text = re.sub(r"//! @cond.*?//! @endcond", "", header, flags=re.S)
    text = re.sub(r"//[^\n]*|/\*.*?\*/|^#[^\n]*", "", text, flags=re.S | re.M)
    classes = re.compile(r"^(?:class|struct) CV_EXPORTS\w* (\w+)[^;{]*\{(.*?)^\};", re.S | re.M)
    names = set()
    for owner, body in classes.findall(text):
        public = re.split(r"^(?:protected|private):", body, flags=re.M)[0]
        fields = set(re.findall(r"^    (?:CV_PROP_RW )?(?!using)\w+ (\w+)(?: = [^;]*)?;", public, re.M))
        members = (functions_in(public) | constants_in(public) | fields) - {owner}
        names |= {owner, *(f"{owner}.{member}" for member in members)}
    rest = classes.sub("", text)
    return names | functions_in(rest) | constants_in(rest)


def has_python_form(name):
    owner, _, member = name.rpartition(".")
    return hasattr(getattr(gpufeat, owner, None) if owner else gpufeat, RENAMED.get(name, member))


def test_the_search_finds_names_that_are_not_marked():
    header = """
enum Kind { FIRST = 1 << 0, SECOND };
CV_EXPORTS void plain(InputArray a, int b = int(3));
class CV_EXPORTS Thing : public Algorithm {
public:
    virtual Ptr<Thing> made(int a,
                            int b) const = 0;
    float share = 1;
private:
    void hidden();
};
"""
    assert names_in(header) == {"FIRST", "SECOND", "plain", "Thing", "Thing.made", "Thing.share"}


def test_every_public_cpp_name_has_a_python_form():
    # cv2.Stitcher has no way to take the parts in these headers.
    names = {
        name
        for header in HEADERS
        if not header.stem.startswith("stitching")
        for name in names_in(header.read_text())
    }
    assert len(names) > 250
    missing = {name for name in names if not has_python_form(name)}
    assert {name for name in missing if name.split(".")[0] not in CPP_ONLY} == {
        n for n in CPP_ONLY if "." in n
    }
    assert set(CPP_ONLY) <= missing


@pytest.mark.parametrize("kind", [kind for kind in ALGORITHMS if hasattr(cv2, kind.__name__)])
def test_a_class_has_the_methods_of_its_stock_class(kind):
    stock = {name for name in dir(getattr(cv2, kind.__name__)) if not name.startswith("_")}
    # OpenCV 5 has this one for its learned matchers.
    assert stock - set(dir(kind)) <= {"setImagePairInfo"}


def test_constants_equal_cv2s():
    shared = [name for name, value in vars(gpufeat).items() if type(value) is int and hasattr(cv2, name)]
    assert {"NORM_HAMMING", "ORB_FAST_SCORE", "FAST_FEATURE_DETECTOR_TYPE_5_8", "CV_8U"} <= set(shared)
    if not cv2.__version__.startswith("4."):
        # OpenCV 5 renumbered these flags, all of which mean the same to gpufeat.
        shared = [name for name in shared if not name.startswith("SOLVEPNP_")]
    assert [name for name in shared if getattr(gpufeat, name) != getattr(cv2, name)] == []


def declared_in(node):
    return {
        getattr(item, "name", None) or getattr(getattr(item, "target", None), "id", "") for item in node.body
    }


def test_everything_has_a_stub_and_a_docstring():
    public = {name: value for name, value in vars(gpufeat._core).items() if not name.startswith("_")}
    assert set(public) - declared_in(STUBS) == set()
    stub_classes = {node.name: node for node in STUBS.body if isinstance(node, ast.ClassDef)}
    described = [value for value in public.values() if callable(value)]
    for kind in [kind for kind in CLASSES if kind.__name__ in public]:
        members = {name for name in vars(kind) if not name.startswith("_")}
        assert members - declared_in(stub_classes[kind.__name__]) == set()
        described += [getattr(kind, name) for name in members if callable(getattr(kind, name))]
    assert [item for item in described if len(item.__doc__ or "") < 30 or "@param" in item.__doc__] == []
    assert "nfeatures: How many features to keep" in gpufeat.ORB.create.__doc__
