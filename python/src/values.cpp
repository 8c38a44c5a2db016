#include "values.hpp"

#include "arrays.hpp"

namespace cv::gpufeat::python {
namespace {

/// NumPy's is no subclass of Python's.
bool isBool(nb::handle object) {
    if (PyLong_CheckExact(object.ptr()) || PyFloat_CheckExact(object.ptr()))
        return false;
    return PyBool_Check(object.ptr()) || textOf(nb::type_name(object.type())).rfind("numpy.bool", 0) == 0;
}

/// Discards the error of a conversion that failed.
bool succeeded() {
    const bool hasFailed = PyErr_Occurred() != nullptr;
    PyErr_Clear();
    return !hasFailed;
}

template <class... Fields>
bool fromSequence(nb::handle object, Fields&... fields) {
    if (!PySequence_Check(object.ptr()) || PySequence_Size(object.ptr()) != sizeof...(fields)) {
        PyErr_Clear();
        return false;
    }
    size_t position = 0;
    return (fromPython(nb::object(object[position++]), Strictness::strict, fields) && ...);
}

} // namespace

bool fromPython(nb::handle object, Strictness strictness, bool& value) {
    int number = -1;
    if (isBool(object))
        number = PyObject_IsTrue(object.ptr());
    else if (strictness == Strictness::strict || !fromPython(object, Strictness::strict, number))
        return false;
    value = number == 1;
    return number == 0 || number == 1;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, int& value) {
    if (!PyIndex_Check(object.ptr()) || isBool(object))
        return false;
    const long long number = PyLong_AsLongLong(object.ptr());
    value = static_cast<int>(number);
    return succeeded() && value == number;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, double& value) {
    if (isBool(object))
        return false;
    value = PyFloat_AsDouble(object.ptr());
    return succeeded();
}

bool fromPython(nb::handle object, Strictness strictness, float& value) {
    double number = 0;
    const bool isNumber = fromPython(object, strictness, number);
    value = static_cast<float>(number);
    return isNumber;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Size& value) {
    return fromSequence(object, value.width, value.height);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Size2f& value) {
    return fromSequence(object, value.width, value.height);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Point& value) {
    return fromSequence(object, value.x, value.y);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Point2f& value) {
    return fromSequence(object, value.x, value.y);
}

bool fromPython(nb::handle object, Strictness strictness, size_t& value) {
    int number = 0;
    const bool isCount = fromPython(object, strictness, number) && number >= 0;
    value = number;
    return isCount;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Point2d& value) {
    return fromSequence(object, value.x, value.y);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Mat& value) {
    const BorrowedArray given =
        object.is_none() ? BorrowedArray() : borrowInput(object, "the field", Axes::image);
    // A clone of a matrix without rows would lose its columns and its type.
    value = given.mat.empty() ? given.mat : given.mat.clone();
    return true;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Rect& value) {
    return fromSequence(object, value.x, value.y, value.width, value.height);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Vec3f& value) {
    return fromSequence(object, value[0], value[1], value[2]);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, TermCriteria& value) {
    return fromSequence(object, value.type, value.maxCount, value.epsilon);
}

bool fromPython(nb::handle object, Strictness /*strictness*/, std::vector<Vec2i>& value) {
    const nb::object pairs = nb::hasattr(object, "tolist") ? object.attr("tolist")() : nb::borrow(object);
    if (!isSequence(pairs))
        return false;
    for (const nb::handle pair : pairs) {
        Vec2i& images = value.emplace_back();
        if (!fromSequence(pair, images[0], images[1]))
            return false;
    }
    return true;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Path& value) {
    PyObject* encoded = nullptr;
    if (!PyUnicode_FSConverter(object.ptr(), &encoded))
        return succeeded();
    value.name = nb::steal<nb::bytes>(encoded).c_str();
    return true;
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Queue& value) {
    static Imported addressOf("gpufeat._libraries", "stream_address");
    if (nb::isinstance<Queue>(object)) {
        value = nb::cast<Queue>(object);
        return true;
    }
    const nb::object address = addressOf()(object);
    if (!address.is_none())
        value = streamAt(address);
    return !address.is_none();
}

bool fromPython(nb::handle object, Strictness /*strictness*/, Scalar& value) {
    value = Scalar();
    return fromPython(object, Strictness::lenient, value[0]) || fromSequence(object, value[0]) ||
           fromSequence(object, value[0], value[1]) || fromSequence(object, value[0], value[1], value[2]) ||
           fromSequence(object, value[0], value[1], value[2], value[3]);
}

nb::object toPython(const String& value) {
    return nb::steal(PyUnicode_DecodeUTF8(value.data(), static_cast<Py_ssize_t>(value.size()), "replace"));
}

nb::object toPython(const Mat& value) { return value.cols == 0 ? nb::none() : toNumpy(value); }

nb::object toPython(const Point& value) { return nb::make_tuple(value.x, value.y); }

nb::object toPython(const Point2f& value) { return nb::make_tuple(value.x, value.y); }
nb::object toPython(const Point2d& value) { return nb::make_tuple(value.x, value.y); }

nb::object toPython(const Size& value) { return nb::make_tuple(value.width, value.height); }

nb::object toPython(const Size2f& value) { return nb::make_tuple(value.width, value.height); }

nb::object toPython(const Vec2d& value) { return nb::make_tuple(value[0], value[1]); }

nb::object toPython(const Vec3f& value) { return nb::make_tuple(value[0], value[1], value[2]); }

nb::object toPython(const Scalar& value) { return nb::make_tuple(value[0], value[1], value[2], value[3]); }

nb::object toPython(const Range& value) { return nb::make_tuple(value.start, value.end); }

nb::object toPython(const Rect& value) { return nb::make_tuple(value.x, value.y, value.width, value.height); }

nb::object toPython(const RotatedRect& value) {
    return nb::make_tuple(toPython(value.center), toPython(value.size), value.angle);
}

nb::object toPython(const TermCriteria& value) {
    return nb::make_tuple(value.type, value.maxCount, value.epsilon);
}

} // namespace cv::gpufeat::python
