#include "module.hpp"

namespace cv::gpufeat::python {

void defineQueue(nb::module_& module) {
    nb::class_<Queue> queue(module, "Queue", nb::dynamic_attr(),
                            "The stream that a call adds its work to. It keeps a stream object alive.");
    queue.def(
        "__init__",
        [](nb::pointer_and_handle<Queue> self, nb::handle stream) {
            Queue given;
            GPUFEAT_REQUIRE(stream.is_none() || fromPython(stream, Strictness::strict, given),
                            "stream is %s; it must be a Queue, a CUDA stream or a stream's address",
                            nb::repr(stream).c_str());
            new (self.p) Queue(given);
            self.h.attr("_stream") = stream;
        },
        nb::arg("stream").none() = nb::none(), "Without a stream, it is one of the library's own queues.");
    queue.def(
        "backend", [](const Queue& self) { return toPython(self.backend()); },
        "BACKEND_CUDA for a stream, and BACKEND_AUTO for the library's own queue.");
    queue.def(
        "handle", [](const Queue& self) { return reinterpret_cast<uintptr_t>(self.handle()); },
        "The stream's address.");
    queue.def("__copy__", [](nb::handle self) { return nb::type<Queue>()(self); });
    queue.def("__reduce__", [](const Queue& self) {
        GPUFEAT_REQUIRE(
            self.backend() == BACKEND_AUTO,
            "a stream belongs to its process and cannot be pickled; make the Queue in the worker");
        return nb::make_tuple(nb::type<Queue>(), nb::tuple());
    });
}

} // namespace cv::gpufeat::python
