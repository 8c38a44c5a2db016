#include "opencl/opencl_device.hpp"
#include "runtime/backends.hpp"
#include "runtime/require.hpp"

#include <map>

namespace cv::gpufeat::impl {
namespace {

template <class Value>
Value propertyOf(cl_device_id device, cl_device_info name) {
    return clProperty<Value>(clGetDeviceInfo, device, name);
}

bool canRunKernels(cl_device_id device) {
    // "OpenCL C 1.2 ..." sorts as its version does.
    return propertyOf<cl_bool>(device, CL_DEVICE_AVAILABLE) &&
           propertyOf<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) &&
           propertyOf<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) &&
           clDeviceText(device, CL_DEVICE_PROFILE) == "FULL_PROFILE" &&
           clDeviceText(device, CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 1.2" &&
           propertyOf<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 256 &&
           propertyOf<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) >= 32768;
}

constexpr const char* requirements = "full-profile OpenCL 1.2, groups of 256 and 32 KiB of local memory";

/// A GPU with its own memory is best, then any GPU.
int meritOf(cl_device_id device) {
    if (!(propertyOf<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU))
        return 0;
    return propertyOf<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 1 : 2;
}

std::vector<cl_device_id> usableDevices() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<cl_platform_id> platforms(count);
    checkCl(clGetPlatformIDs(count, platforms.data(), nullptr), "list its platforms");
    std::vector<cl_device_id> usable;
    for (cl_platform_id platform : platforms) {
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
            continue;
        std::vector<cl_device_id> devices(count);
        checkCl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr), "list devices");
        std::copy_if(devices.begin(), devices.end(), std::back_inserter(usable), canRunKernels);
    }
    return usable;
}

/// In the order of their numbers.
const std::vector<cl_device_id>& rankedDevices() {
    static const auto& ranked = *[] {
        auto* devices = new std::vector<cl_device_id>(usableDevices());
        std::stable_sort(devices->begin(), devices->end(),
                         [](cl_device_id a, cl_device_id b) { return meritOf(a) > meritOf(b); });
        return devices;
    }();
    return ranked;
}

/// Null if the driver gives no context.
Device* openDevice(int number) {
    cl_device_id device = rankedDevices()[number];
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(propertyOf<cl_platform_id>(device, CL_DEVICE_PLATFORM)), 0};
    const std::unique_ptr<_cl_context, decltype(&clReleaseContext)> context(
        clCreateContext(properties, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
    return context ? &Device::adopt(makeOpenClDevice(context.get(), device, number, false)) : nullptr;
}

Device* ownDevice(int number) {
    static std::mutex mutex;
    static auto& opened = *new std::map<int, Device*>;
    const std::lock_guard lock(mutex);
    const auto found = opened.find(number);
    return found != opened.end() ? found->second : opened.emplace(number, openDevice(number)).first->second;
}

/// Past the last number for a device that is not listed, such as a part of one.
int numberOf(cl_device_id device) {
    const std::vector<cl_device_id>& ranked = rankedDevices();
    return static_cast<int>(std::find(ranked.begin(), ranked.end(), device) - ranked.begin());
}

} // namespace

int openClDeviceCount() { return static_cast<int>(rankedDevices().size()); }

DeviceSearch findOpenClDevice(int number) {
    const int count = openClDeviceCount();
    if (count > 0 && number >= count)
        return {nullptr, format("no device %d; the numbers go from 0 to %d", number, count - 1)};
    for (int candidate = 0; candidate < count; ++candidate)
        if (Device* device = number == ANY_DEVICE || number == candidate ? ownDevice(candidate) : nullptr)
            return {device, ""};
    return {nullptr, format("no device with %s; install the GPU's OpenCL driver, or pocl-opencl-icd to run "
                            "on the CPU",
                            requirements)};
}

DeviceSearch findOpenClDeviceOf(QueueHandle queue) {
    auto* const borrowed = static_cast<cl_command_queue>(queue);
    GPUFEAT_REQUIRE(
        !(clProperty<cl_command_queue_properties>(clGetCommandQueueInfo, borrowed, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        "queue runs commands out of order; it must be an in-order queue");
    auto* const context = clProperty<cl_context>(clGetCommandQueueInfo, borrowed, CL_QUEUE_CONTEXT);
    auto* const id = clProperty<cl_device_id>(clGetCommandQueueInfo, borrowed, CL_QUEUE_DEVICE);

    static std::mutex mutex;
    static auto& opened = *new std::map<std::pair<cl_context, cl_device_id>, Device*>;
    const std::lock_guard lock(mutex);
    Device*& device = opened[{context, id}];
    if (!device && !canRunKernels(id))
        return {nullptr,
                format("%s lacks one of %s", clDeviceText(id, CL_DEVICE_NAME).c_str(), requirements)};
    if (!device)
        device = &Device::adopt(makeOpenClDevice(context, id, numberOf(id), true));
    return {device, ""};
}

} // namespace cv::gpufeat::impl
