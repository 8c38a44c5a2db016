#include "runtime/device_choice.hpp"

#include "runtime/backends.hpp"
#include "runtime/fork.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/scope.hpp>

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

DeviceSearch findDevice(Backend backend, int number = ANY_DEVICE) {
    if (hasInheritedDriver())
        return {nullptr, forkRemedy};
    return backend == BACKEND_CUDA ? findCudaDevice(number) : findOpenClDevice(number);
}

int countDevices(Backend backend) {
    if (hasInheritedDriver())
        return 0;
    return backend == BACKEND_CUDA ? cudaDeviceCount() : openClDeviceCount();
}

/// A device number that CUDA lacks is a fault to report, and no reason to turn to OpenCL.
Backend bestBackend(int number = ANY_DEVICE) {
    const bool hasCuda =
        number == ANY_DEVICE ? findDevice(BACKEND_CUDA).device != nullptr : countDevices(BACKEND_CUDA) > 0;
    return hasCuda ? BACKEND_CUDA : BACKEND_OPENCL;
}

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

Target ifOnDevice(Target target, int number, const char* what) {
    GPUFEAT_REQUIRE(number == ANY_DEVICE || number == target.device->number(),
                    "%s is on device %d, but setDevice or a DeviceScope chose %d; they must agree", what,
                    target.device->number(), number);
    return target;
}

Target targetOfQueue(const Queue& queue, int number) {
    const bool isCuda = queue.backend() == BACKEND_CUDA;
    Device& device =
        deviceOrThrow(queue.backend(), isCuda ? findCudaDevice(number) : findOpenClDeviceOf(queue.handle()));
    device.checkQueue(queue.handle());
    return ifOnDevice({&device, queue.handle()}, number, "queue");
}

/// OpenCV's queue for the calling thread, and its device if that can run the kernels.
Target openCvTarget() {
    QueueHandle queue = ocl::Queue::getDefault().ptr();
    return {queue ? findOpenClDeviceOf(queue).device : nullptr, queue};
}

} // namespace

void requireAlive(const Device& device) {
    requireOwnDriver();
    GPUFEAT_REQUIRE(device.isAlive(),
                    "the results were lost when their device was reset; compute them again");
}

Target targetOn(Device& device) {
    requireAlive(device);
    if (const Queue& queue = Scope::current().queue; queue.backend() == device.backend())
        if (const Target lent =
                targetOfQueue(queue, device.backend() == BACKEND_CUDA ? device.number() : ANY_DEVICE);
            lent.device == &device)
            return lent;
    if (device.isBorrowed())
        if (const Target holder = openCvTarget(); holder.device == &device)
            return holder;
    return {&device, device.ownQueue()};
}

Target targetOfGpuMats() {
    const Scope::Choices& scope = Scope::current();
    const int number = scope.backend == BACKEND_OPENCL ? ANY_DEVICE : scope.device;
    return targetOn(deviceOrThrow(BACKEND_CUDA, findDevice(BACKEND_CUDA, number)));
}

Target chooseTarget(Placement placement, Residence residence, const Queue& given) {
    requireOwnDriver();
    const Scope::Choices& scope = Scope::current();
    const Backend preferred =
        placement.backend == BACKEND_AUTO ? scope.backend : static_cast<Backend>(placement.backend);
    if (placement.device == ANY_DEVICE && (scope.backend == BACKEND_AUTO || scope.backend == preferred))
        placement.device = scope.device;
    const Queue& queue = given.backend() == BACKEND_AUTO ? scope.queue : given;
    if (queue.backend() != BACKEND_AUTO) {
        GPUFEAT_REQUIRE(preferred == BACKEND_AUTO || preferred == queue.backend(),
                        "queue is on %s, but setBackend or a DeviceScope chose %s; they must agree",
                        nameOf(queue.backend()), nameOf(preferred));
        return targetOfQueue(queue, placement.device);
    }

    Backend backend = overriddenByEnvironment(preferred);
    if (residence == Residence::openCl && backend != BACKEND_CUDA)
        if (const Target holder = openCvTarget(); holder.device)
            return ifOnDevice(holder, placement.device, "a UMat");
    if (backend == BACKEND_AUTO && residence == Residence::cuda)
        backend = BACKEND_CUDA;
    if (backend == BACKEND_AUTO) {
        backend = bestBackend(placement.device);
        if (backend == BACKEND_OPENCL && !findOpenClDevice(placement.device).device)
            CV_Error(Error::GpuNotSupported,
                     "gpufeat has no device to run on.\n" + deviceInfo(BACKEND_AUTO, placement.device));
    }
    Device& device = deviceOrThrow(backend, findDevice(backend, placement.device));
    return {&device, device.ownQueue()};
}

} // namespace impl

bool available(Backend backend) { return impl::findDevice(impl::backendForMat(backend)).device != nullptr; }

int deviceCount(Backend backend) { return impl::countDevices(impl::backendForMat(backend)); }

String deviceInfo(Backend backend, int device) {
    impl::checkDeviceNumber(device);
    const Backend first = impl::backendForMat(backend);
    std::string info = impl::describe(first, impl::findDevice(first, device));
    if (backend == BACKEND_AUTO) {
        const Backend second = first == BACKEND_CUDA ? BACKEND_OPENCL : BACKEND_CUDA;
        info += "\n" + impl::describe(second, impl::findDevice(second, device));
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
