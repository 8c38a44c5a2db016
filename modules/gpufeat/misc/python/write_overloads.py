"""Prints shadow_overloads.hpp: the forms of the public calls that OpenCV's generator does not derive itself.

For each wrapped call it makes one overload with NumPy arrays and one with UMat. This adds one with GpuMat,
and for a call that takes one array or many, the other form.
"""

import re
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).parents[2] / "include" / "opencv2" / "gpufeat"
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
WRAPPED_CLASS = re.compile(r"^class CV_EXPORTS_W\w* (\w+)[^;{]*\{(.*?)^\};", re.DOTALL | re.MULTILINE)
WRAPPED_CALL = re.compile(r"\b(?:CV_WRAP|CV_WRAP_AS|CV_EXPORTS_W|CV_EXPORTS_AS)\b[^;{]*")
ABSTRACT = re.compile(r"\)[^;()]*= 0;")
# A name of one capital letter, such as a camera's K, is a small matrix that stays on the host.
ARRAY_PARAMETER = re.compile(
    r"\b(?:CV_ND )?(?P<direction>Input|Output|InputOutput)Array(?P<list>OfArrays)? (?![A-Z]\b)(?P<name>\w+)"
    r"(?P<optional> = noArray\(\)| CV_WRAP_DEFAULT\(noArray\(\)\))?"
)
# What marks a call that takes one array or a list, and the change that gives its other form.
ONE_OR_MANY = [
    ("InputArray images", "InputArray ", "InputArrayOfArrays "),
    ("CV_ND InputArrayOfArrays", "CV_ND InputArrayOfArrays ", "InputArray "),
]
QUALIFIERS = {"Input": "const", "Output": "CV_OUT", "InputOutput": "CV_IN_OUT"}


def as_gpumat(parameter: re.Match[str]) -> str:
    matrix = "std::vector<cuda::GpuMat>" if parameter["list"] else "cuda::GpuMat"
    default = f" = {matrix}()" if parameter["optional"] else ""
    return f"{QUALIFIERS[parameter['direction']]} {matrix}& {parameter['name']}{default}"


def overloads_in(source: str) -> Iterator[str]:
    for text in WRAPPED_CALL.findall(source):
        call = " ".join(text.replace("CV_OVERRIDE", "").split())
        if ARRAY_PARAMETER.search(call):
            yield ARRAY_PARAMETER.sub(as_gpumat, call)
        for mark, one_form, other_form in ONE_OR_MANY:
            if mark in call:
                yield (other := call.replace(one_form, other_form))
                yield ARRAY_PARAMETER.sub(as_gpumat, other)


def shadow_lines(header: Path) -> Iterator[str]:
    source = COMMENT.sub("", header.read_text())
    for name, body in WRAPPED_CLASS.findall(source):
        methods = [f"    {call};" for call in overloads_in(body)]
        if ABSTRACT.search(body):  # pyopencv_gpufeat.hpp makes this constructor throw
            methods.append(f"    CV_WRAP_PHANTOM({name}());")
        if methods:
            yield from ("", f"class {name} {{", "public:", *methods, "};")
    yield from (f"{call};" for call in overloads_in(WRAPPED_CLASS.sub("", source)))


def main() -> None:
    print("// Written by write_overloads.py, for OpenCV's generator alone. scripts/lint --fix renews it.")
    print("// clang-format off\n\nnamespace cv {\nnamespace gpufeat {")
    for header in sorted(HEADERS.glob("*.hpp")):
        for line in shadow_lines(header):
            print(line)
    print("\n}\n}")


if __name__ == "__main__":
    main()
