#include "cuda/cuda_device.hpp"
#include "cuda/probe.hpp"
#include "runtime/backends.hpp"
#include "runtime/fork.hpp"

#include <map>

namespace cv::gpufeat::impl {
namespace {

struct Driver {
    int deviceCount = 0;
    cudaError_t status = cudaSuccess;
};

const Driver& driver() {
    static const Driver found = [] {
        int count = 0;
        const cudaError_t status = cudaGetDeviceCount(&count);
        if (status == cudaSuccess)
            noteDriverStarted();
        return Driver{failed(status) ? 0 : count, status};
    }();
    return found;
}

DeviceSearch openDevice(int ordinal) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "describe the device");
    const std::string description = format("%s (sm_%d%d, %zu MiB)", properties.name, properties.major,
                                           properties.minor, properties.totalGlobalMem >> 20);
    const CurrentDevice current(ordinal);
    cudaFuncAttributes kernel{};
    const cudaError_t status = cudaFuncGetAttributes(&kernel, probeKernel());
    if (!failed(status)) {
        // Older code lacks the newer kernels, which explains a slow run.
        const bool isOlder = kernel.ptxVersion / 10 < properties.major;
        const std::string remark = isOlder ? format(", with code for sm_%d", kernel.ptxVersion) : "";
        return {
            Device::keptForEver(makeCudaDevice(ordinal, description + remark, properties, kernel.ptxVersion)),
            ""};
    }
    const bool isBusy = status == cudaErrorMemoryAllocation || status == cudaErrorDevicesUnavailable;
    return {nullptr,
            format("%s cannot run this build (%s); %s", description.c_str(), cudaGetErrorString(status),
                   isBusy ? "see with nvidia-smi what else is using it"
                          : "gpufeat needs sm_75 or later, named in CMAKE_CUDA_ARCHITECTURES")};
}

} // namespace

int cudaDeviceCount() { return driver().deviceCount; }

DeviceSearch findCudaDevice(int number) {
    if (driver().status == cudaErrorInitializationError)
        return {nullptr, format("it could not start (%s). If this process was forked: %s",
                                cudaGetErrorString(driver().status), forkRemedy)};
    if (driver().deviceCount == 0)
        return {nullptr, format("no device (%s); it needs an NVIDIA GPU and a driver for CUDA %d",
                                cudaGetErrorString(driver().status), CUDART_VERSION / 1000)};
    if (number >= driver().deviceCount)
        return {nullptr,
                format("no device %d; the numbers go from 0 to %d", number, driver().deviceCount - 1)};
    if (number == ANY_DEVICE)
        check(cudaGetDevice(&number), "name the current device");

    static std::mutex mutex;
    static auto& opened = *new std::map<int, Device*>;
    const std::lock_guard lock(mutex);
    if (Device* device = opened[number]; device && device->isAlive())
        return {device, ""};
    DeviceSearch search = openDevice(number);
    opened[number] = search.device;
    return search;
}

} // namespace cv::gpufeat::impl
