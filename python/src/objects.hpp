// What the classes have in Python beyond their C++ methods: files, copies and pickles.
#pragma once

#include "function.hpp"

namespace cv::gpufeat::python {

/// The C++ side of Python's Algorithm.
struct Holder {
    Ptr<Algorithm> object;
    /// What `add` was given. The matcher's collection points into these.
    std::vector<BorrowedArray> collection;
    /// The arguments of the `add` and `setTemplates` calls that a copy has to repeat.
    nb::list descriptors;
    nb::object templates;
    /// Keeps a change of the collection apart from other threads' calls. It is never taken under Python's
    /// lock.
    std::shared_ptr<std::shared_mutex> guard = std::make_shared<std::shared_mutex>();
};

/// A type for each Python class.
template <class Class, class Base>
struct Held : Base {};

template <class HeldClass>
nb::object hold(const Ptr<Algorithm>& object) {
    HeldClass held;
    held.object = object;
    return nb::cast(std::move(held));
}

/// The object whose method is called.
template <class Class>
Class& selfOf(Call& call) {
    using Stored = std::conditional_t<std::is_base_of_v<Algorithm, Class>, Holder, Class>;
    Stored* stored = nullptr;
    Class* self = nullptr;
    if (nb::try_cast(call.self, stored, false) && stored) {
        if constexpr (std::is_same_v<Stored, Holder>) {
            self = dynamic_cast<Class*>(stored->object.get());
            call.site.setGuard(stored->guard.get());
        } else {
            self = stored;
        }
    }
    GPUFEAT_REQUIRE(self, "self is not a constructed object of this class; call the method on one");
    return *self;
}

/// In `match(query, None)`, None could be a blank frame's descriptors or the collection's masks.
void refuseAmbiguousNone(Call& call);

/// The methods that OpenCV's own versions cannot serve. The generator lists them.
nb::object clearObject(Call& call);
nb::object readFile(Call& call);
nb::object writeFile(Call& call);
nb::object addDescriptors(Call& call);
nb::object trainDescriptors(Call& call);
nb::object cloneMatcher(Call& call);
nb::object setTemplates(Call& call);

/// Adds pickling, and with it copying, to the classes that the generated code has defined.
void definePickling(nb::module_& module);

} // namespace cv::gpufeat::python
