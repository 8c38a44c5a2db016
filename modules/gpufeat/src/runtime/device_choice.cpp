#include "runtime/device_choice.hpp"

#include "runtime/backends.hpp"
#include "runtime/require.hpp"

#include <cstdlib>

namespace cv::gpufeat {
namespace impl {
namespace {

const char* nameOf(Backend backend) { return backend == BACKEND_CUDA ? "CUDA" : "OpenCL"; }

Backend overriddenByEnvironment(Backend backend) {
    checkBackend(backend);
    const char* variable = std::getenv("GPUFEAT_BACKEND"); // NOLINT(concurrency-mt-unsafe)
    if (backend != BACKEND_AUTO || !variable || !*variable)
        return backend;
    const std::string name = toLowerCase(variable);
    GPUFEAT_REQUIRE(name == "cuda" || name == "opencl", "GPUFEAT_BACKEND is '%s'; it must be cuda or opencl",
                    variable);
    return name == "cuda" ? BACKEND_CUDA : BACKEND_OPENCL;
}

DeviceSearch findDevice(Backend backend) {
    return backend == BACKEND_CUDA ? findCudaDevice() : findOpenClDevice();
}

Backend bestBackend() { return findCudaDevice().device ? BACKEND_CUDA : BACKEND_OPENCL; }

Backend backendForMat(Backend preferred) {
    const Backend backend = overriddenByEnvironment(preferred);
    return backend == BACKEND_AUTO ? bestBackend() : backend;
}

std::string describe(Backend backend, const DeviceSearch& search) {
    return std::string(nameOf(backend)) + ": " +
           (search.device ? search.device->description() : search.problem);
}

Device& deviceOrThrow(Backend backend, const DeviceSearch& search) {
    if (!search.device)
        CV_Error(Error::GpuNotSupported, "gpufeat has no device to run on.\n" + describe(backend, search));
    return *search.device;
}

Target borrowedOpenClTarget(QueueHandle queue) {
    return {&deviceOrThrow(BACKEND_OPENCL, findOpenClDeviceOf(queue)), queue};
}

/// OpenCV's queue for the calling thread, and its device if that can run the kernels.
Target openCvTarget() {
    QueueHandle queue = ocl::Queue::getDefault().ptr();
    return {queue ? findOpenClDeviceOf(queue).device : nullptr, queue};
}

} // namespace

Target targetOn(Device& device) {
    if (device.isBorrowed())
        if (const Target holder = openCvTarget(); holder.device == &device)
            return holder;
    return {&device, device.ownQueue()};
}

void checkBackend(int backend) {
    GPUFEAT_REQUIRE(backend >= BACKEND_AUTO && backend <= BACKEND_OPENCL,
                    "backend is %d; it must be BACKEND_AUTO, BACKEND_CUDA or BACKEND_OPENCL", backend);
}

Target chooseTarget(Backend preferred, Residence residence, const Queue& queue) {
    if (queue.backend() != BACKEND_AUTO) {
        GPUFEAT_REQUIRE(preferred == BACKEND_AUTO || preferred == queue.backend(),
                        "queue is on %s, but setBackend chose %s; they must agree", nameOf(queue.backend()),
                        nameOf(preferred));
        if (queue.backend() == BACKEND_OPENCL)
            return borrowedOpenClTarget(queue.handle());
        Device& device = deviceOrThrow(BACKEND_CUDA, findCudaDevice());
        checkCudaStream(queue.handle());
        return {&device, queue.handle()};
    }

    Backend backend = overriddenByEnvironment(preferred);
    if (residence == Residence::openCl && backend != BACKEND_CUDA)
        if (const Target holder = openCvTarget(); holder.device)
            return holder;
    if (backend == BACKEND_AUTO && residence == Residence::cuda)
        backend = BACKEND_CUDA;
    if (backend == BACKEND_AUTO) {
        backend = bestBackend();
        if (backend == BACKEND_OPENCL && !findOpenClDevice().device)
            CV_Error(Error::GpuNotSupported, "gpufeat has no device to run on.\n" + deviceInfo());
    }
    Device& device = deviceOrThrow(backend, findDevice(backend));
    return {&device, device.ownQueue()};
}

} // namespace impl

bool available(Backend backend) { return impl::findDevice(impl::backendForMat(backend)).device != nullptr; }

String deviceInfo(Backend backend) {
    const Backend first = impl::backendForMat(backend);
    std::string info = impl::describe(first, impl::findDevice(first));
    if (backend == BACKEND_AUTO) {
        const Backend second = first == BACKEND_CUDA ? BACKEND_OPENCL : BACKEND_CUDA;
        info += "\n" + impl::describe(second, impl::findDevice(second));
    }
    return info;
}

Queue::Queue(const cuda::Stream& stream) : backend_(BACKEND_CUDA), handle_(stream.cudaPtr()) {}

Queue::Queue(CUstream_st* stream) : backend_(BACKEND_CUDA), handle_(stream) {}

Queue::Queue(const ocl::Queue& queue) : backend_(BACKEND_OPENCL), handle_(queue.ptr()) {
    GPUFEAT_REQUIRE(handle_,
                    "queue is an empty ocl::Queue; OpenCV must have an OpenCL device (it takes a CPU "
                    "only with OPENCV_OPENCL_DEVICE=:CPU:)");
}

} // namespace cv::gpufeat
