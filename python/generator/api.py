"""The package's classes, functions and constants."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from .forms import Form, forms_of
from .headers import Argument, Declaration, Headers

_OURS = "cv.gpufeat"
_STITCHER = Path(__file__).parents[1] / "src" / "stitcher.hpp"
_OPENCV_HEADERS = ["core.hpp", "core/base.hpp", "imgproc.hpp", "features2d.hpp"]
_OPENCV_CONSTANTS = (
    r"cv\.(NORM_|BORDER_|DFT_|TM_|INTER_|WARP_(INVERSE|RELATIVE)_MAP|FILTER_SCHARR"
    r"|ORB\.|FastFeatureDetector\.TYPE)"
)
_DEPTHS = ["CV_8U", "CV_8S", "CV_16U", "CV_16S", "CV_32S", "CV_32F", "CV_64F", "CV_16F"]
_CRITERIA = ["cv.TermCriteria.COUNT", "cv.TermCriteria.MAX_ITER", "cv.TermCriteria.EPS"]
# The stock classes that are Python classes too. The others lend their methods to gpufeat's class.
_BASES = ["cv.Algorithm", "cv.Feature2D"]
# Methods whose arguments have to outlive the call, or that OpenCV does not offer for every class.
_BY_HAND = {
    "add": "addDescriptors",
    "clear": "clearObject",
    "clone": "cloneMatcher",
    "getTrainDescriptors": "trainDescriptors",
    "read": "readFile",
    "setRecycleResults": "setRecycling",
    "setTemplates": "setTemplates",
    "write": "writeFile",
}
_FILE = (Argument("Path", "fileName"),)
_FILE_METHODS = [
    Declaration("cv.Algorithm", "read", "read", "void", _FILE, "Takes the settings from a parameter file."),
    Declaration("cv.Algorithm", "write", "write", "void", _FILE, "Writes the settings to a parameter file."),
]

Functions = dict[str, list[Form]]


@dataclass
class Class:
    name: str
    cpp: str
    base: str  # empty for Algorithm, and for classes that Python holds by value
    doc: str
    fields: list[tuple[Argument, str]]
    constructors: list[Form]
    methods: Functions

    @property
    def is_held(self) -> bool:
        return bool(self.base) or self.name == "Algorithm"


@dataclass
class Api:
    classes: list[Class]
    functions: Functions
    constants: dict[str, str]  # C++ expressions, by names such as SIFT_KEEP_COARSEST and SIFT.KEEP_COARSEST
    declarations: list[Declaration]


def _by_name(forms: list[Form]) -> Functions:
    """A form is left out if an earlier one of its name takes the same kinds of input."""
    functions: dict[str, dict[tuple[str, ...], Form]] = {}
    for form in forms:
        inputs = tuple(argument.type for argument in form.declaration.arguments if argument.is_input)
        overloads = functions.setdefault(form.name, {})
        if form.as_arrays and any(
            not own.as_arrays and key[:1] == inputs[:1] for key, own in overloads.items()
        ):
            continue
        overloads.setdefault(inputs, replace(form, by_hand=_BY_HAND.get(form.name, "")))
    return {name: list(overloads.values()) for name, overloads in functions.items()}


def _inherited(headers: Headers, name: str) -> list[Declaration]:
    return [
        function
        for function in headers.functions_of(name)
        if not function.is_static and function.name not in ("read", "write", name.rpartition(".")[2])
    ]


def _class_of(headers: Headers, name: str) -> Class:
    declared, short_name = headers.classes[name], name.rpartition(".")[2]
    if name in _BASES:
        declarations = _inherited(headers, name) + _FILE_METHODS * (name == "cv.Algorithm")
    else:
        declarations = headers.functions_of(name)
    base = declared.base
    while base and base not in _BASES:
        declarations += _inherited(headers, base)
        base = headers.classes[base].base
    forms = forms_of(declarations)
    if base:
        # Python finds one function for a name, so the base's overloads have to be in it.
        names = {form.name for form in forms}
        forms += [form for form in forms_of(_inherited(headers, base)) if form.name in names]
    methods = _by_name(forms)
    own_constructors = methods.pop(short_name, [])
    return Class(
        short_name,
        name.replace(".", "::"),
        base.rpartition(".")[2],
        declared.doc,
        [(field, headers.field_docs.get(field.name, "")) for field in declared.fields],
        methods.get("create", own_constructors),
        methods,
    )


def _constants(headers: Headers, class_names: list[str]) -> dict[str, str]:
    constants = {depth: depth for depth in _DEPTHS}
    for full_name in headers.constants + _CRITERIA:
        if full_name.startswith(_OURS) or re.match(_OPENCV_CONSTANTS, full_name) or full_name in _CRITERIA:
            owner, _, name = re.sub(r"^cv\.(gpufeat\.(python\.)?)?", "", full_name).rpartition(".")
            in_capitals = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", owner).upper()
            spellings = [f"{owner}_{name}", f"{in_capitals}_{name}"] if owner else [name]
            spellings += [f"{owner}.{name}"] * (owner in class_names)
            constants |= dict.fromkeys(spellings, full_name.replace(".", "::"))
    return constants


def read_api(include: Path, opencv: Path) -> Api:
    headers = Headers()
    for name in _OPENCV_HEADERS:
        module = re.split(r"[./]", name)[0]
        headers.read(opencv / "modules" / module / "include" / "opencv2" / name, opencv)
    for header in *sorted(include.glob("opencv2/gpufeat/*.hpp")), _STITCHER:
        headers.read(header, opencv)
    names = _BASES + [name for name in headers.classes if name.startswith(_OURS)]
    classes = [_class_of(headers, name) for name in names]
    functions = _by_name(forms_of(headers.functions_of(_OURS)))
    # cv2 has both ORB.create and ORB_create.
    for kind in classes:
        if "create" in kind.methods:
            functions[f"{kind.name}_create"] = [
                replace(form, name=f"{kind.name}_create") for form in kind.constructors
            ]
    return Api(classes, functions, _constants(headers, [kind.name for kind in classes]), headers.functions)
