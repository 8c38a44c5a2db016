#include "module.hpp"

#include <opencv2/core/utils/logger.hpp>

#include <sstream>

namespace cv::gpufeat::python {
namespace {

String reasonOf(const Exception& error) {
    // OpenCV's parser of parameter files gives its reason as the function's name.
    if (error.code == Error::StsParseError)
        return error.func;
    // OpenCV quotes each line of a text that has several.
    std::istringstream lines(error.err);
    String reason;
    for (String line; std::getline(lines, line);)
        reason += (reason.empty() ? "" : "\n") + line.substr(line.rfind("> ", 0) == 0 ? 2 : 0);
    return reason;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    static Imported type("gpufeat._errors", "error");
    try {
        std::rethrow_exception(thrown);
    } catch (const Exception& error) {
        PyErr_SetObject(type().ptr(), nb::make_tuple(toPython(reasonOf(error)), error.code).ptr());
    }
}

} // namespace
} // namespace cv::gpufeat::python

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param)
    using namespace cv::gpufeat::python;
    // Failures arrive as exceptions, so OpenCV need not print them as well.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // Objects that a program keeps until its end are no leak.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("__version__") = GPUFEAT_VERSION;
    defineQueue(module);
    defineGenerated(module);
    definePickling(module);
    defineHostMemory(module);
    definePictures(module);
    defineDevicePhoto(module);
    defineResidentFeatures(module);
    // Pickles and messages then name the package, and not this file.
    for (const nb::handle member : nb::borrow<nb::dict>(module.attr("__dict__")).values())
        if (member.is_type())
            member.attr("__module__") = "gpufeat";
}
