// Numbers, texts and OpenCV's small structures, in the Python forms that cv2 gives them.
#pragma once

#include "common.hpp"

#include <type_traits>

namespace cv::gpufeat::python {

/// Overloads are tried strictly first, so that 0 is CV_8U before it is False.
enum class Strictness { strict, lenient };

struct Path {
    String name;
    operator const String&() const { return name; }
};

/// Each returns false if the object is not of that kind.
bool fromPython(nb::handle object, Strictness strictness, bool& value);
bool fromPython(nb::handle object, Strictness strictness, int& value);
bool fromPython(nb::handle object, Strictness strictness, size_t& value);
bool fromPython(nb::handle object, Strictness strictness, double& value);
bool fromPython(nb::handle object, Strictness strictness, float& value);
bool fromPython(nb::handle object, Strictness strictness, Size& value);
bool fromPython(nb::handle object, Strictness strictness, Size2f& value);
bool fromPython(nb::handle object, Strictness strictness, Point& value);
bool fromPython(nb::handle object, Strictness strictness, Point2f& value);
bool fromPython(nb::handle object, Strictness strictness, Point2d& value);
bool fromPython(nb::handle object, Strictness strictness, Rect& value);
bool fromPython(nb::handle object, Strictness strictness, Mat& value);
bool fromPython(nb::handle object, Strictness strictness, Vec3f& value);
bool fromPython(nb::handle object, Strictness strictness, TermCriteria& value);
bool fromPython(nb::handle object, Strictness strictness, std::vector<Vec2i>& value);
bool fromPython(nb::handle object, Strictness strictness, Path& value);
bool fromPython(nb::handle object, Strictness strictness, Queue& value);
bool fromPython(nb::handle object, Strictness strictness, Scalar& value);
bool fromPython(nb::handle object, Strictness strictness, std::vector<Ptr<TemplateModel>>& value);

template <class Enum, std::enable_if_t<std::is_enum_v<Enum>, int> = 0>
bool fromPython(nb::handle object, Strictness strictness, Enum& value) {
    int number = 0;
    const bool isNumber = fromPython(object, strictness, number);
    value = static_cast<Enum>(number);
    return isNumber;
}

/// The structures that Python holds by value.
template <class Value,
          std::enable_if_t<std::is_same_v<Value, MatchFilter> || std::is_same_v<Value, StereoFilter> ||
                               std::is_same_v<Value, TwoViewGeometry>,
                           int> = 0>
bool fromPython(nb::handle object, Strictness /*strictness*/, Value& value) {
    return nb::try_cast(object, value, false);
}

template <class Value>
bool converts(nb::handle object, Strictness strictness) {
    Value value{};
    return fromPython(object, strictness, value);
}

template <class Value>
nb::object toPython(const Value& value) {
    if constexpr (std::is_enum_v<Value>)
        return nb::int_(static_cast<int>(value));
    else
        return nb::cast(value, nb::rv_policy::copy);
}

nb::object toPython(const String& value);
nb::object toPython(const Mat& value);
nb::object toPython(const Point& value);
nb::object toPython(const Point2f& value);
nb::object toPython(const Point2d& value);
nb::object toPython(const Size& value);
nb::object toPython(const Size2f& value);
nb::object toPython(const Vec2d& value);
nb::object toPython(const Vec3f& value);
nb::object toPython(const Scalar& value);
nb::object toPython(const Range& value);
nb::object toPython(const Rect& value);
nb::object toPython(const RotatedRect& value);
nb::object toPython(const TermCriteria& value);
nb::object toPython(const std::vector<KeyPoint>& value);
nb::object toPython(const std::vector<DMatch>& value);

template <class Item>
nb::object toPython(const std::vector<Item>& items) {
    return tupleOf(items, [](const Item& item) { return toPython(item); });
}

} // namespace cv::gpufeat::python
