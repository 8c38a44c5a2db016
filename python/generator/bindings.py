"""Writes the C++ that defines the package's names. src/call.hpp has the pieces that it uses."""

import json
import re
from collections.abc import Iterator

from .api import Api, Class
from .forms import ARRAYS, Form
from .headers import Argument
from .kinds import RECORD_LISTS, kind_of
from .prose import doc_of, names_images, parameter_list, plain, signature_of

_FILLED = ("DeviceFeatures", "DeviceMatches", "DeviceGeometry", "FlowPyramid")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _axes(form: Form, argument: Argument) -> str:
    if argument.name in ("observed", "reference"):
        return "Axes::volume"
    if argument.name.endswith("escriptors"):
        return "Axes::rows"
    if re.fullmatch(r"points\d?|\w+Points|\w+Pts|windows|matches|from_|to", argument.name):
        return "Axes::table"
    is_warp = form.declaration.owner.endswith("Warper") or form.name.startswith(("warp", "remap"))
    return "Axes::manyChannels" if is_warp else "Axes::image"


def _variable(form: Form, argument: Argument, position: int | None) -> str:
    """The statement that makes an argument's C++ value."""
    name, cpp = f"{argument.name}_", kind_of(argument.type).cpp
    if position is None:
        return f"{cpp} {name}{{}};"
    if argument.type in ARRAYS:
        plural = "List" * (argument.type == "vector_Mat")
        if argument.is_output:
            return f"Output{plural} {name}(call, {position}{', true' * (argument.is_input and not plural)});"
        return f"const Input{plural} {name}(call, {position}, {_axes(form, argument)});"
    if argument.type in _FILLED:
        held = f"{argument.name}Object"
        return f"const auto {held} = call.filled<{cpp}>({position}); auto& {name} = nb::cast<{cpp}&>({held});"
    if argument.type == "Queue":
        return f"call.site.setQueue(call.value<Queue>({position}));"
    readers = {
        "host_Mat": "hostMatrix",
        "vector_KeyPoint": "keypoints",
        "vector_vector_KeyPoint": "keypointLists",
    }
    if argument.type in readers:
        return f"auto {name} = call.{readers[argument.type]}({position});"
    return (
        f"const auto {name} = call.value<{cpp}>({position}{', ' * bool(argument.default)}{argument.default});"
    )


def _passed(argument: Argument) -> str:
    if argument.type == "Queue":
        return "call.site.queue()"
    return "&" * argument.type.endswith("*") + f"{argument.name}_" + ".get()" * (argument.type in ARRAYS)


def _result(form: Form, argument: Argument) -> str:
    name = f"{argument.name}_"
    if argument.type in ARRAYS:
        return f"{name}.result(IfEmpty::{'noRows' if form.name.endswith('Arrays') else 'none'})"
    if argument.type in _FILLED:
        return f"{argument.name}Object"
    if not (form.as_arrays and argument.type in RECORD_LISTS):
        return f"toPython({name})"
    if form.name == "searchModelsArrays":
        return f"call.site.arrayOf(rowsOf({name}, MODEL_MATCH_COLUMNS))"
    if not argument.type.endswith("DMatch"):
        return f"call.rows({name})"
    if form.name == "knnMatchArrays":
        return f"call.neighbours({name}, k_, {str(names_images(form)).lower()})"
    return (
        f"call.tables({name})"
        if "vector_vector" in argument.type and "radius" not in form.name
        else f"call.table(tableOf({name}))"
    )


def _body(form: Form) -> Iterator[str]:
    declared = form.declaration
    owner, kind = declared.owner.replace(".", "::"), kind_of(declared.returns)
    parameters = [parameter.argument for parameter in form.parameters]
    if parameters and parameters[-1].name == "like":
        yield f"call.follow({len(parameters) - 1});"
    # Inputs come first, since they decide where the outputs go.
    for argument in sorted(parameters, key=lambda argument: not argument.is_input):
        if argument.name != "like":
            yield _variable(form, argument, parameters.index(argument))
    yield from (
        _variable(form, argument, None) for argument in declared.arguments if argument not in parameters
    )

    passed = ", ".join(map(_passed, declared.arguments))
    if owner.endswith(f"::{declared.cpp_name}"):
        yield f"return nb::cast({owner}({passed}));"
        return
    callee = f"{owner}::{declared.cpp_name}"
    if declared.owner != "cv.gpufeat" and not declared.is_static:
        yield f"auto& self = selfOf<{owner}>(call);"
        if declared.name == "match" and declared.arguments[1].name == "trainDescriptors":
            yield "refuseAmbiguousNone(call);"
        callee = f"self.{declared.cpp_name}"
    if declared.returns.startswith("Ptr_"):
        yield f"Ptr<Algorithm> made; call.site.run([&] {{ made = {callee}({passed}); }});"
        yield f"return hold<Held{kind.cpp}>(made);"
        return
    results = [_result(form, argument) for argument in form.results]
    if declared.returns != "void":
        yield f"{kind.cpp} retval{{}};"
        converted = "retval.empty() ? nb::none() : call.site.arrayOf(retval)"
        callee = f"retval = {callee}"
        results.insert(0, converted if declared.returns == "Mat" else "toPython(retval)")
    yield f"call.site.run([&] {{ {callee}({passed}); }});"
    returned = f"nb::make_tuple({', '.join(results)})" if len(results) > 1 else "".join(results)
    yield f"return {returned or 'nb::none()'};"


def _overload(form: Form) -> str:
    parameters = []
    for argument, need in form.parameters:
        kind = kind_of(argument.type)
        fits = "fitsSequence" if need == "output" and argument.type == "vector_Mat" else kind.fits
        test = fits or f"converts<{kind.cpp}>"
        parameters.append(f'{{"{argument.name}", Need::{need}, {test}, {_quoted(kind.words)}}}')
    body = "".join(f"\n    {statement}" for statement in _body(form)) if not form.by_hand else ""
    run = form.by_hand or f"[]([[maybe_unused]] Call& call) -> nb::object {{{body}\n  }}"
    return f"\n  {{{_quoted(signature_of(form))}, {{{', '.join(parameters)}}}, {run}}}"


def _function(name: str, forms: list[Form], api: Api, is_method: bool = False) -> str:
    parameters = ["self"] * is_method + (
        parameter_list(forms[0]) if len(forms) == 1 else ["*args", "**kwargs"]
    )
    signature, doc = f"def {name}({', '.join(parameters)})", doc_of(forms, api.declarations)
    return f'{{"{name}", {_quoted(signature)}, {_quoted(doc)}, {{{",".join(map(_overload, forms))}}}}}'


def _class(kind: Class, api: Api) -> Iterator[str]:
    stored = f"Held{kind.name}" + f", Held{kind.base}" * bool(kind.base) if kind.is_held else kind.cpp
    yield f"static void define{kind.name}(nb::module_& module) {{"
    yield f'nb::class_<{stored}> type(module, "{kind.name}", {_quoted(plain(kind.doc))});'
    if kind.constructors:
        yield f"defineConstructor(type, {_function('__init__', kind.constructors, api, is_method=True)});"
    for name, forms in kind.methods.items():
        is_method = not forms[0].declaration.is_static
        define = "defineMethod" if is_method else "defineFunction"
        yield f"{define}(type, {_function(name, forms, api, is_method)});"
    for field, doc in kind.fields:
        words = _quoted(kind_of(field.type).words)
        yield f'defineField(type, "{field.name}", &{kind.cpp}::{field.name}, {words}, {_quoted(plain(doc))});'
    yield "}"


def write_bindings(api: Api) -> Iterator[str]:
    yield '// Written by python/generator.\n#include "module.hpp"\nnamespace cv::gpufeat::python {'
    for kind in api.classes:
        if kind.is_held:
            held = f"Held<{kind.cpp}, Held{kind.base}>" if kind.base else "Holder"
            yield f"using Held{kind.name} = {held};"
    for kind in api.classes:
        yield from _class(kind, api)
    yield "void defineGenerated(nb::module_& module) {"
    yield from (f"define{kind.name}(module);" for kind in api.classes)
    yield from (
        f"defineFunction(module, {_function(name, forms, api)});" for name, forms in api.functions.items()
    )
    for name, value in api.constants.items():
        yield "module" + "".join(f'.attr("{part}")' for part in name.split(".")) + f" = int{{{value}}};"
    yield "}\n}"
