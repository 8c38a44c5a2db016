#include "opencl/pocl_guard.hpp"

#include "runtime/fork.hpp"

#include <mutex>
#include <utility>

namespace cv::gpufeat::impl {
namespace {

struct LastLaunch {
    std::mutex mutex;
    cl_context context = nullptr;
    cl_event event = nullptr;
};

LastLaunch& lastLaunch() {
    static auto* last = new LastLaunch;
    return *last;
}

/// The main thread's is destroyed before any static object or atexit handler.
struct DrainAtThreadExit {
    ~DrainAtThreadExit() {
        if (hasInheritedDriver())
            return;
        const std::lock_guard lock(lastLaunch().mutex);
        if (lastLaunch().event)
            clWaitForEvents(1, &lastLaunch().event);
    }
};

} // namespace

bool isPocl(cl_device_id device) {
    auto* const platform = clProperty<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    return clText([&](size_t bytes, void* to, size_t* needed) {
               return clGetPlatformInfo(platform, CL_PLATFORM_NAME, bytes, to, needed);
           }) == "Portable Computing Language";
}

cl_int launchOnPocl(cl_context context,
                    const std::function<int(unsigned, const cl_event*, cl_event*)>& enqueue) {
    thread_local const DrainAtThreadExit drain;
    LastLaunch& last = lastLaunch();
    const std::lock_guard lock(last.mutex);
    // An event cannot order work in another context.
    if (last.event && last.context != context)
        clWaitForEvents(1, &last.event);
    cl_event launched = nullptr;
    const cl_int status =
        last.context == context ? enqueue(1, &last.event, &launched) : enqueue(0, nullptr, &launched);
    if (status == CL_SUCCESS) {
        if (last.event)
            clReleaseEvent(last.event);
        last.context = context;
        last.event = launched;
    }
    return status;
}

void forgetLaunchesOnPocl(cl_context context) {
    LastLaunch& last = lastLaunch();
    const std::lock_guard lock(last.mutex);
    if (last.context != context)
        return;
    clWaitForEvents(1, &last.event);
    clReleaseEvent(std::exchange(last.event, nullptr));
    last.context = nullptr;
}

} // namespace cv::gpufeat::impl
