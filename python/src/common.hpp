#pragma once

#include "runtime/require.hpp"

#include <nanobind/nanobind.h>
#include <opencv2/gpufeat.hpp>

#include <string>

namespace cv::gpufeat::python {

namespace nb = nanobind;

/// A value for a static that is made under Python's lock and never destroyed. A plain static would deadlock,
/// since an import lets another thread in, which then waits for the static while it holds that lock.
template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(const Make& make) {
        if (!value_)
            value_ = new Value(make());
        return *value_;
    }

private:
    const Value* value_ = nullptr;
};

/// A name from one of the package's Python modules, for a static.
class Imported {
public:
    constexpr Imported(const char* module, const char* name) : module_(module), name_(name) {}

    nb::handle operator()() {
        return object_.get([&] { return nb::object(nb::module_::import_(module_).attr(name_)); });
    }

private:
    const char* module_;
    const char* name_;
    Lazy<nb::object> object_;
};

inline std::string textOf(nb::handle object) { return nb::str(object).c_str(); }

inline bool isSequence(nb::handle object) {
    return PyTuple_Check(object.ptr()) || PyList_Check(object.ptr());
}

/// A tuple of `convert(item)`, which is what cv2 makes of a vector.
template <class Items, class Convert>
nb::object tupleOf(Items& items, const Convert& convert) {
    nb::object tuple = nb::steal(PyTuple_New(static_cast<Py_ssize_t>(items.size())));
    if (!tuple)
        nb::raise_python_error();
    Py_ssize_t position = 0;
    for (auto& item : items)
        PyTuple_SetItem(tuple.ptr(), position++, convert(item).release().ptr());
    return tuple;
}

} // namespace cv::gpufeat::python
