// Queue, and the scopes as context managers.

#include "module.hpp"

namespace cv::gpufeat::python {
namespace {

/// Makes its scope on entering a `with` block.
template <class Scope>
struct Block {
    std::function<std::unique_ptr<Scope>()> open;
};

// Scopes belong to a thread, so one Python object can serve several threads, and nest within itself.
thread_local std::vector<std::shared_ptr<void>> openScopes;

template <class Scope>
void defineBlock(nb::module_& module, const char* name, const Function& constructor) {
    nb::class_<Block<Scope>> type(module, name, constructor.doc);
    defineConstructor(type, constructor);
    type.def("__enter__", [](const Block<Scope>& self) { openScopes.emplace_back(self.open()); });
    type.def("__exit__", [](const Block<Scope>& /*self*/, const nb::args& /*error*/) {
        GPUFEAT_REQUIRE(!openScopes.empty(), "a scope must end on the thread that entered it");
        openScopes.pop_back();
    });
}

constexpr const char* streamKind = "a Queue, a CUDA stream or a stream's address";

} // namespace

void defineScopes(nb::module_& module) {
    nb::class_<Queue> queue(module, "Queue", nb::dynamic_attr(),
                            "The stream that a call adds its work to. It keeps a stream object alive.");
    queue.def(
        "__init__",
        [](nb::pointer_and_handle<Queue> self, nb::handle stream) {
            Queue given;
            GPUFEAT_REQUIRE(stream.is_none() || fromPython(stream, Strictness::strict, given),
                            "stream is %s; it must be %s", nb::repr(stream).c_str(), streamKind);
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

    defineBlock<EnqueueScope>(module, "EnqueueScope",
                              {"__init__",
                               "def __init__(self, queue=None)",
                               "In a `with` block, the thread's calls add their work to this queue.",
                               {{"EnqueueScope(queue=None)",
                                 {{"queue", Need::optional, converts<Queue>, streamKind}},
                                 [](Call& call) {
                                     const auto open = [queue = call.value<Queue>(0),
                                                        kept = nb::borrow(call.arguments[0].value)] {
                                         return std::make_unique<EnqueueScope>(queue);
                                     };
                                     return nb::cast(Block<EnqueueScope>{open});
                                 }}}});
    defineBlock<DeviceScope>(
        module, "DeviceScope",
        {"__init__",
         "def __init__(self, backend, device=ANY_DEVICE)",
         "In a `with` block, chooses the device of free functions, and of objects that have not chosen one.",
         {{"DeviceScope(backend, device=ANY_DEVICE)",
           {{"backend", Need::required, converts<int>, "an integer"},
            {"device", Need::optional, converts<int>, "an integer"}},
           [](Call& call) {
               const auto open = [backend = call.value<Backend>(0), device = call.value<int>(1, ANY_DEVICE)] {
                   return std::make_unique<DeviceScope>(backend, device);
               };
               return nb::cast(Block<DeviceScope>{open});
           }}}});
}

} // namespace cv::gpufeat::python
