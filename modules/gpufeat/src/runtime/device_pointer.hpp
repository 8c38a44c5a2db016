#pragma once

#include "runtime/buffer.hpp"

#include <type_traits>

namespace cv::gpufeat::impl {

/// The start of a buffer on a device, which a kernel receives as `GLOBAL Element*`. OpenCL has no pointers
/// into a buffer, so offsets travel as separate arguments.
template <class Element>
class DevicePointer {
public:
    DevicePointer(std::nullptr_t = nullptr) {}
    explicit DevicePointer(BufferHandle handle) : handle_(handle) {}
    template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, Element>>>
    DevicePointer(DevicePointer<Mutable> other) : handle_(other.handle()) {}

    BufferHandle handle() const { return handle_; }
    explicit operator bool() const { return handle_ != nullptr; }

    /// The same memory, for a kernel that reads it as another type.
    template <class Other>
    DevicePointer<Other> as() const {
        return DevicePointer<Other>(handle_);
    }

private:
    BufferHandle handle_ = nullptr;
};

using DeviceBytes = DevicePointer<unsigned char>;

/// A plan's constants in device memory.
template <class Element>
struct DeviceTable {
    Buffer buffer;

    operator DevicePointer<const Element>() const { return DevicePointer<const Element>(buffer.handle()); }
};

/// A kernel's argument that is not a buffer. It converts from nothing but its own type, so that a launch
/// cannot swap an int with a float, or narrow a size.
template <class Value>
struct ExactValue {
    static_assert(std::is_trivially_copyable_v<Value>);

    template <class Given, class = std::enable_if_t<std::is_same_v<Given, Value>>>
    ExactValue(const Given& given) : value(given) {}

    Value value;
};

/// What a launch takes for a kernel's parameter of that type.
template <class Parameter>
using ArgumentFor =
    std::conditional_t<std::is_pointer_v<Parameter>, DevicePointer<std::remove_pointer_t<Parameter>>,
                       ExactValue<Parameter>>;

} // namespace cv::gpufeat::impl
