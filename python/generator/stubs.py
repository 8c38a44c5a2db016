"""Writes _core.pyi."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from .api import Api, Class
from .forms import Form, Parameter
from .kinds import RECORD_LISTS, kind_of
from .prose import default_of, doc_of, plain, result_names

_INDENT = "    "


def _docstring(text: str) -> str:
    return textwrap.indent('"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""', _INDENT)


def _parameter(parameter: Parameter) -> str:
    kind = kind_of(parameter.argument.type)
    is_required = parameter.need.startswith("required")
    may_be_none = parameter.need == "requiredOrNone" or (not is_required and default_of(parameter) == "None")
    hint = (kind.given_hint or kind.hint) + " | None" * may_be_none
    return (
        "*, " * (parameter.need == "keyword")
        + f"{parameter.argument.name}: {hint}"
        + " = ..." * (not is_required)
    )


def _returns(form: Form) -> str:
    declared = form.declaration
    if form.name in ("clone", "__init__"):
        return "BFMatcher" if form.name == "clone" else "None"
    hints = [kind_of(declared.returns).hint] * (declared.returns != "void")
    for result in form.results:
        if form.as_arrays and result.type in RECORD_LISTS:
            is_batch = result.type == "vector_vector_KeyPoint" or "Batch" in form.name
            count = len(result_names(form)) if result.type.endswith("DMatch") else 1
            hints += ["tuple[Any, ...]" if is_batch else "Any"] * count
        else:
            hints.append(kind_of(result.type).hint)
    return f"tuple[{', '.join(hints)}]" if len(hints) > 1 else "".join(hints) or "None"


def _function(name: str, forms: list[Form], api: Api, in_class: bool = False) -> Iterator[str]:
    is_static = in_class and forms[0].declaration.is_static and name != "__init__"
    for form in forms:
        yield from ["@overload"] * (len(forms) > 1) + ["@staticmethod"] * is_static
        parameters = ["self"] * (in_class and not is_static) + list(map(_parameter, form.parameters))
        yield f"def {name}({', '.join(parameters)}) -> {'None' if name == '__init__' else _returns(form)}:"
        yield _docstring(doc_of([form], api.declarations))


def _members(kind: Class, api: Api) -> Iterator[str]:
    yield from (f"{name.split('.')[1]}: int" for name in api.constants if name.startswith(f"{kind.name}."))
    yield from (f"{field.name}: {kind_of(field.type).hint}" for field, _ in kind.fields)
    if kind.constructors:
        yield from _function("__init__", kind.constructors, api, in_class=True)
    for name, forms in kind.methods.items():
        yield from _function(name, forms, api, in_class=True)


def write_stubs(api: Api) -> Iterator[str]:
    yield Path(__file__).with_name("by_hand.pyi").read_text(encoding="utf-8")
    yield from (f"{name}: int" for name in api.constants if "." not in name)
    for kind in api.classes:
        yield f"\nclass {kind.name}{f'({kind.base})' * bool(kind.base)}:\n{_docstring(plain(kind.doc))}"
        yield from (textwrap.indent(line, _INDENT) for line in _members(kind, api))
    for name, forms in api.functions.items():
        yield from _function(name, forms, api)
