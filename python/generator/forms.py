"""Decides each function's Python form: its parameters, in cv2's order, and its results."""

import keyword
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from .headers import Argument, Declaration
from .kinds import RECORD_LISTS

ARRAYS = ("Mat", "vector_Mat")
# The library reads these few numbers on the host.
_HOST_MATRICES = re.compile(r"[KRQEM]|variances|cameraMatrix\d?|distCoeffs\d?|cameras|trainCameras|corners")
_QUEUE = Argument("Queue", "queue", "Queue()")
_LIKE = Argument("Mat", "like")


class Parameter(NamedTuple):
    argument: Argument
    need: str  # as in src/function.hpp


@dataclass(frozen=True)
class Form:
    declaration: Declaration
    name: str
    as_arrays: bool = False  # whether lists of keypoints and matches come back as arrays
    by_hand: str = ""  # a function in src/ that does the work

    @property
    def results(self) -> list[Argument]:
        return [argument for argument in self.declaration.arguments if argument.is_output]

    @property
    def parameters(self) -> list[Parameter]:
        """Output arrays are optional, and stand before the first optional input that follows them."""
        listed: list[Parameter] = []
        outputs: list[Parameter] = []
        is_optional = False
        for argument in self.declaration.arguments:
            if not argument.is_input:
                outputs += [Parameter(argument, "output")] * (argument.type in (*ARRAYS, "FlowPyramid"))
            elif not (self.as_arrays and argument.name == "compactResult"):
                if argument.default:
                    listed, outputs, is_optional = listed + outputs, [], True
                may_be_none = argument.type in (
                    *ARRAYS,
                    "Queue",
                    "vector_KeyPoint",
                ) or argument.name.startswith(("distCoeffs", "E", "dsize"))
                need = "optional" if is_optional else "requiredOrNone" if may_be_none else "required"
                listed.append(Parameter(argument, need))
        listed += outputs
        types = [argument.type for argument in self.declaration.arguments]
        if self.declaration.owner == "cv.gpufeat" and "Queue" not in types and set(types) & set(ARRAYS):
            listed.append(Parameter(_QUEUE, "optional"))
        if self.as_arrays or any(result.type in ARRAYS for result in self.results):
            listed.append(Parameter(_LIKE, "keyword"))
        return listed


def _retyped(argument: Argument) -> Argument:
    if argument.type == "Mat" and not argument.is_output and _HOST_MATRICES.fullmatch(argument.name):
        return replace(argument, type="host_Mat")
    if keyword.iskeyword(argument.name):
        return replace(argument, name=f"{argument.name}_")
    # The enqueue-only calls declare one InputArray, which may hold a vector.
    if argument.type == "Mat" and argument.name in ("images", "masks"):
        return replace(argument, type="vector_Mat")
    return argument


def _only_adds_a_queue(declaration: Declaration, others: list[Declaration]) -> bool:
    """Every free function gets a `queue`, so these overloads would only repeat it."""
    names = [argument.name for argument in declaration.arguments]
    return any([*(argument.name for argument in other.arguments), "queue"] == names for other in others)


def forms_of(declarations: list[Declaration]) -> list[Form]:
    forms = []
    for declared in declarations:
        if not _only_adds_a_queue(declared, [other for other in declarations if other.name == declared.name]):
            forms.append(
                Form(replace(declared, arguments=tuple(map(_retyped, declared.arguments))), declared.name)
            )
    return forms + [
        replace(form, name=form.name + "Arrays", as_arrays=True)
        for form in forms
        if any(result.type in RECORD_LISTS for result in form.results)
    ]
