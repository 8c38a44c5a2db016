"""Signatures and docstrings."""

import re
import textwrap

from .forms import Form, Parameter
from .headers import Declaration

_ARRAY_RESULTS = {
    "KeyPoint": "The keypoints are rows of x, y, size, angle, response and octave.",
    "TemplateMatch": "The matches are rows of x, y, angle, scale and score.",
    "searchModelsArrays": "A match is a row of x, y, angle, scale, score, model, and the origin's x and y.",
    "DMatch": "Each match has a row of `indices` (the query, the train row and its image) and a distance.",
    "knnMatchArrays": "Each query has a row of k train indices, padded with -1, and one of k distances.",
}
_WIDTH = 100


def default_of(parameter: Parameter) -> str:
    """As Python would write it."""
    cpp = parameter.argument.default
    if cpp in ("true", "false"):
        return cpp.capitalize()
    if re.fullmatch(r"-?[\d.]+f?", cpp):
        return re.sub(r"\.$", ".0", cpp.removesuffix("f"))
    if re.fullmatch(r"[\w:]+", cpp) and cpp != "FLT_MAX":
        return cpp.removeprefix("cv::").removeprefix("gpufeat::").replace("::", "_")
    return "None"


def parameter_list(form: Form) -> list[str]:
    texts = []
    for parameter in form.parameters:
        texts += ["*"] * (parameter.need == "keyword")
        default = "" if parameter.need.startswith("required") else f"={default_of(parameter)}"
        texts.append(parameter.argument.name + default)
    return texts


def result_names(form: Form) -> list[str]:
    names = ["retval"] * (form.declaration.returns != "void")
    for result in form.results:
        if form.as_arrays and result.type.endswith("DMatch"):
            names += ["indices", "distances"] + ["images"] * names_images(form)
        else:
            names.append(result.name)
    return names


def names_images(form: Form) -> bool:
    """Whether it gives the neighbours in a collection, which takes a third array."""
    return form.name == "knnMatchArrays" and form.declaration.arguments[1].name != "trainDescriptors"


def signature_of(form: Form) -> str:
    results = ", ".join(result_names(form))
    return f"{form.name}({', '.join(parameter_list(form))})" + f" -> {results}" * bool(results)


def plain(comment: str) -> str:
    """A Doxygen comment as text."""
    text = re.sub(r"[@\\]code.*?[@\\]endcode|@(brief|overload|cite \w+|anchor \w+)", "", comment, flags=re.S)
    text = re.sub(r"@param(?:\[\w+\])? (\S+)", r"\n\n\1:", text)
    for command, words in ("return", "Returns:"), ("see", "See"), ("sa", "See"), ("note", "Note:"):
        text = re.sub(rf"@{command}s?\b", f"\n\n{words}", text)
    text = re.sub(r"#(?=[A-Z])|cv::gpufeat::", "", text).replace("noArray()", "None")
    paragraphs = [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)]
    return "\n\n".join(textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs if paragraph)


def _comment_of(declaration: Declaration, everything: list[Declaration]) -> str:
    if copied := re.search(r"@copydoc \S*::(\w+)", declaration.doc):
        name = copied[1].replace("detectAsync", "detectAndComputeAsync")
        own = next(other.doc for other in everything if (other.owner, other.name) == ("cv.gpufeat.ORB", name))
        return own.replace(" and description", "") if name != copied[1] else own
    if declaration.doc:
        return declaration.doc
    if setting := re.fullmatch(r"([gs]et)([A-Z]\w+)", declaration.name):
        return f"{'Changes' if setting[1] == 'set' else 'Returns'} the setting {setting[2]}."
    if declaration.name.endswith("Async"):
        return f"As {declaration.name.removesuffix('Async')}, but it only enqueues the work."
    return f"As in OpenCV's {declaration.name}."


def doc_of(forms: list[Form], everything: list[Declaration]) -> str:
    parts = []
    for form in forms:
        parts.append(signature_of(form))
        if form.as_arrays:
            records = next(result.type for result in form.results if result.type.startswith("vector_"))
            layout = _ARRAY_RESULTS.get(form.name) or _ARRAY_RESULTS[records.split("_")[-1]]
            parts.append(plain(f"As {form.declaration.name}, with arrays instead of objects. {layout}"))
        else:
            parts.append(plain(_comment_of(form.declaration, everything)))
    return "\n\n".join(part for part in parts if part)
