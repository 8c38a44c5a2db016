// Chooses among a function's overloads by cv2's rules. nanobind's own choice cannot skip an output's
// position, and its refusal is a TypeError that names no argument.
#pragma once

#include "call.hpp"

namespace cv::gpufeat::python {

using Fits = bool (*)(nb::handle object, Strictness strictness);

bool fitsArray(nb::handle object, Strictness strictness);
bool fitsSequence(nb::handle object, Strictness strictness);
bool fitsArrayOrSequence(nb::handle object, Strictness strictness);
bool fitsKeypointLists(nb::handle object, Strictness strictness);

template <class Class>
bool fitsInstance(nb::handle object, Strictness /*strictness*/) {
    return nb::isinstance<Class>(object);
}

enum class Need {
    required,
    requiredOrNone,
    optional,
    output, ///< Optional. A number in its position goes to the next parameter.
    keyword,
};

struct Parameter {
    const char* name;
    Need need;
    Fits fits;
    /// What it must be, for a message.
    const char* kind;
};

struct Overload {
    const char* signature;
    std::vector<Parameter> parameters;
    nb::object (*run)(Call& call);
};

struct Function {
    const char* name;
    /// The first overload's, in the form that nanobind takes.
    const char* signature;
    const char* doc;
    std::vector<Overload> overloads;

    nb::object operator()(nb::handle self, const nb::args& positional, const nb::kwargs& named) const;
};

/// In a module, or as a class's static method.
void defineFunction(nb::handle scope, const Function& function);
void defineMethod(nb::handle type, const Function& function);

/// The function returns the new object.
template <class Class, class... Bases>
void defineConstructor(nb::class_<Class, Bases...>& type, const Function& function) {
    type.def(
        "__init__",
        [function](Class* self, const nb::args& positional, const nb::kwargs& named) {
            const nb::object made = function(nb::none(), positional, named);
            new (self) Class(std::move(nb::cast<Class&>(made)));
        },
        nb::sig(function.signature), function.doc);
}

template <class Class, class Value>
void defineField(nb::class_<Class>& type, const char* name, Value Class::*field, const char* kind,
                 const char* doc) {
    const auto set = [=](Class& self, nb::handle object) {
        Value value{};
        GPUFEAT_REQUIRE(fromPython(object, Strictness::lenient, value), "%s is %s; it must be %s", name,
                        nb::repr(object).c_str(), kind);
        self.*field = value;
    };
    type.def_prop_rw(
        name, [=](const Class& self) { return toPython(self.*field); }, set,
        nb::for_setter(nb::arg("value").none()), doc);
}

} // namespace cv::gpufeat::python
