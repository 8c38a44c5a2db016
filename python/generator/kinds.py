"""For each C++ type, as OpenCV's parser spells it: its Python form, and the code that converts it."""

from typing import NamedTuple


class Kind(NamedTuple):
    cpp: str
    hint: str  # of a result, in the stubs
    words: str = ""  # what an argument must be, in a message
    given_hint: str = ""  # of an argument, if that is another
    fits: str = ""  # the test of an argument, unless that is converts<cpp>


def _enum(cpp: str) -> Kind:
    return Kind(cpp, "int", "an integer", fits="converts<int>")


def _results(name: str) -> Kind:
    return Kind(name, name, f"a {name}", fits=f"fitsInstance<{name}>")


_ARRAY = "an array of NumPy, PyTorch, CuPy or another library with DLPack"
_KEYPOINTS = "Sequence[KeyPoint] | _Array"

KINDS = {
    "void": Kind("void", "None"),
    "bool": Kind("bool", "bool", "True or False"),
    "int": Kind("int", "int", "an integer of 32 bits"),
    "size_t": Kind("size_t", "int", "an integer that is not negative"),
    "float": Kind("float", "float", "a number"),
    "double": Kind("double", "float", "a number"),
    "double*": Kind("double", "float"),
    "String": Kind("String", "str"),
    "Path": Kind("Path", "str | os.PathLike[str]", "a file's name"),
    "Size": Kind("Size", "tuple[int, int]", "(width, height), in integers", "Sequence[int]"),
    "Size2f": Kind("Size2f", "tuple[float, float]", "(width, height)"),
    "Point": Kind("Point", "tuple[int, int]", "(x, y), in integers", "Sequence[int]"),
    "Point2f": Kind("Point2f", "tuple[float, float]", "(x, y)", "Sequence[float]"),
    "Point2d": Kind("Point2d", "tuple[float, float]", "(x, y)", "Sequence[float]"),
    "Vec2d": Kind("Vec2d", "tuple[float, float]"),
    "Vec3f": Kind("Vec3f", "tuple[float, float, float]", "three numbers", "Sequence[float]"),
    "Scalar": Kind(
        "Scalar", "tuple[float, float, float, float]", "up to four numbers", "Sequence[float] | float"
    ),
    "Range": Kind("Range", "tuple[int, int]"),
    "Rect": Kind("Rect", "tuple[int, int, int, int]", "(x, y, width, height), in integers", "Sequence[int]"),
    "RotatedRect": Kind("RotatedRect", "tuple[tuple[float, float], tuple[float, float], float]"),
    "TermCriteria": Kind("TermCriteria", "tuple[int, int, float]", "(type, maxCount, epsilon)"),
    "vector_int": Kind("std::vector<int>", "tuple[int, ...]"),
    "vector_float": Kind("std::vector<float>", "tuple[float, ...]"),
    "vector_Vec2i": Kind(
        "std::vector<Vec2i>", "Sequence[Sequence[int]] | _Array", "a list of pairs of integers"
    ),
    "Backend": _enum("Backend"),
    "CornerMeasure": _enum("CornerMeasure"),
    "FeatureStatus": _enum("FeatureStatus"),
    "Polarity": _enum("Polarity"),
    "TwoViewModel": _enum("TwoViewModel"),
    "ScorePath": _enum("ScorePath"),
    "ORB_ScoreType": _enum("cv::ORB::ScoreType"),
    "FastFeatureDetector_DetectorType": _enum("cv::FastFeatureDetector::DetectorType"),
    "SIFT_LevelKind": _enum("SIFT::LevelKind"),
    "SIFT_LimitKind": _enum("SIFT::LimitKind"),
    "ImageBlender_Kind": _enum("ImageBlender::Kind"),
    "Warper_Projection": _enum("Warper::Projection"),
    "Queue": Kind("Queue", "_Queue", "a Queue, a CUDA stream or a stream's address"),
    "MatchFilter": Kind("MatchFilter", "MatchFilter", "a MatchFilter"),
    "StereoFilter": Kind("StereoFilter", "StereoFilter", "a StereoFilter"),
    "FlowPyramid": _results("FlowPyramid"),
    "CameraParams": Kind("CameraParams", "CameraParams"),
    "vector_CameraParams": Kind("std::vector<CameraParams>", "tuple[CameraParams, ...]"),
    "TrackedPoints": Kind("TrackedPoints", "TrackedPoints"),
    "vector_TrackedPoints": Kind("std::vector<TrackedPoints>", "tuple[TrackedPoints, ...]"),
    "DeviceFeatures": _results("DeviceFeatures"),
    "DeviceMatches": _results("DeviceMatches"),
    "DeviceGeometry": _results("DeviceGeometry"),
    "TwoViewGeometry": Kind("TwoViewGeometry", "TwoViewGeometry", "a TwoViewGeometry"),
    "vector_TwoViewGeometry": Kind("std::vector<TwoViewGeometry>", "tuple[TwoViewGeometry, ...]"),
    "Mat": Kind("Mat", "Any", _ARRAY, "_Array", "fitsArray"),
    "host_Mat": Kind(
        "Mat", "Any", "an array, or a list of rows", "_Array | Sequence[Any]", "fitsArrayOrSequence"
    ),
    "vector_Mat": Kind(
        "Mat",
        "tuple[Any, ...]",
        "a list of arrays",
        "Sequence[_Array | None] | _Array",
        "fitsArrayOrSequence",
    ),
    "vector_KeyPoint": Kind(
        "std::vector<KeyPoint>",
        "tuple[KeyPoint, ...]",
        "a list of KeyPoint, or an array of six columns",
        _KEYPOINTS,
        "fitsArrayOrSequence",
    ),
    "vector_vector_KeyPoint": Kind(
        "std::vector<std::vector<KeyPoint>>",
        "tuple[tuple[KeyPoint, ...], ...]",
        "a list with the keypoints of each image",
        f"Sequence[{_KEYPOINTS}]",
        "fitsKeypointLists",
    ),
    "vector_Ptr_gpufeat_TemplateModel": Kind(
        "std::vector<Ptr<TemplateModel>>",
        "Sequence[TemplateModel] | TemplateModel",
        "a TemplateModel, or a list of them",
    ),
    "vector_DMatch": Kind("std::vector<DMatch>", "tuple[DMatch, ...]"),
    "vector_vector_DMatch": Kind("std::vector<std::vector<DMatch>>", "tuple[tuple[DMatch, ...], ...]"),
    "vector_TemplateMatch": Kind("std::vector<TemplateMatch>", "tuple[TemplateMatch, ...]"),
}
RECORD_LISTS = {kind for kind in KINDS if kind.endswith(("KeyPoint", "DMatch", "TemplateMatch"))}


def kind_of(cpp_type: str) -> Kind:
    name = cpp_type.removeprefix("Ptr_").removeprefix("gpufeat_")
    if cpp_type.startswith("Ptr_"):
        return Kind(name, name)
    if name not in KINDS:
        raise SystemExit(f"python/generator/kinds.py lacks the type {name}")
    return KINDS[name]
