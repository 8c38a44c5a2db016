#include "function.hpp"

namespace cv::gpufeat::python {
namespace {

/// Why the arguments do not suit an overload. The words are made only if none does.
struct Misfit {
    enum Reason { none, tooMany, unknownName, repeated, missing, wrongKind } reason = none;
    const Parameter* parameter = nullptr;
    nb::handle object;

    std::string text() const {
        switch (reason) {
        case tooMany:
            return "there are too many arguments";
        case unknownName:
            return "there is no parameter " + textOf(object);
        case repeated:
            return format("%s is given twice", parameter->name);
        case missing:
            return format("%s is missing", parameter->name);
        default:
            const bool isShort =
                object.is_none() || PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr());
            const std::string what =
                isShort ? textOf(object) : "of the type " + textOf(nb::inst_name(object));
            return format("%s is %s; it must be %s", parameter->name, what.c_str(), parameter->kind);
        }
    }
};

Misfit place(const Overload& overload, const nb::args& positional, const nb::kwargs& named,
             Strictness strictness, Call& call) {
    const std::vector<Parameter>& parameters = overload.parameters;
    std::array<nb::handle, Call::mostArguments> given;
    size_t next = 0;
    for (const nb::handle object : positional) {
        const auto isOutput = [&] {
            return next < parameters.size() && parameters[next].need == Need::output;
        };
        if (isOutput() && !object.is_none() && !parameters[next].fits(object, strictness))
            while (isOutput())
                ++next;
        if (next == parameters.size() || parameters[next].need == Need::keyword)
            return {Misfit::tooMany, nullptr, {}};
        given[next++] = object;
    }
    for (const auto [key, object] : named) {
        const std::string_view name = nb::borrow<nb::str>(key).c_str();
        const auto found = std::find_if(parameters.begin(), parameters.end(),
                                        [&](const Parameter& parameter) { return parameter.name == name; });
        if (found == parameters.end())
            return {Misfit::unknownName, nullptr, key};
        if (std::exchange(given[found - parameters.begin()], object))
            return {Misfit::repeated, &*found, {}};
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        if (!given[i] && (parameter.need == Need::required || parameter.need == Need::requiredOrNone))
            return {Misfit::missing, &parameter, {}};
        const nb::handle object = given[i] ? given[i] : Py_None;
        if (object.is_none() ? parameter.need == Need::required : !parameter.fits(object, strictness))
            return {Misfit::wrongKind, &parameter, object};
        call.arguments[i] = {parameter.name, object};
    }
    return {};
}

} // namespace

bool fitsArray(nb::handle object, Strictness /*strictness*/) { return isArray(object); }

bool fitsSequence(nb::handle object, Strictness /*strictness*/) { return isSequence(object); }

bool fitsArrayOrSequence(nb::handle object, Strictness /*strictness*/) {
    return isSequence(object) || isArray(object);
}

bool fitsKeypointLists(nb::handle object, Strictness strictness) {
    if (!isSequence(object))
        return false;
    for (const nb::handle list : object)
        if (!fitsArrayOrSequence(list, strictness))
            return false;
    return true;
}

nb::object Function::operator()(nb::handle self, const nb::args& positional, const nb::kwargs& named) const {
    Call call;
    call.self = self;
    for (const Strictness strictness : {Strictness::strict, Strictness::lenient})
        for (const Overload& overload : overloads)
            if (place(overload, positional, named, strictness, call).reason == Misfit::none)
                return overload.run(call);
    std::string message;
    for (const Overload& overload : overloads)
        message += (message.empty() ? "" : "\n") +
                   place(overload, positional, named, Strictness::lenient, call).text() + ", in " +
                   overload.signature;
    CV_Error(Error::StsBadArg, message);
}

void defineFunction(nb::handle scope, const Function& function) {
    nb::cpp_function_def(
        [function](const nb::args& positional, const nb::kwargs& named) {
            return function(nb::none(), positional, named);
        },
        nb::scope(scope), nb::name(function.name), nb::sig(function.signature), function.doc);
}

void defineMethod(nb::handle type, const Function& function) {
    nb::cpp_function_def([function](nb::handle self, const nb::args& positional,
                                    const nb::kwargs& named) { return function(self, positional, named); },
                         nb::scope(type), nb::name(function.name), nb::is_method(),
                         nb::sig(function.signature), function.doc);
}

} // namespace cv::gpufeat::python
