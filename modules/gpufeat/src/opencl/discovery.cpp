#include "opencl/driver_check.hpp"
#include "opencl/opencl_device.hpp"
#include "runtime/backends.hpp"
#include "runtime/fork.hpp"
#include "runtime/require.hpp"

#include <chrono>
#include <list>
#include <map>
#include <thread>

namespace cv {
// OpenCV exports this, and holds it while it starts OpenCL.
Mutex& getInitializationMutex();
} // namespace cv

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

/// Asks until the answer is yes, for up to a second.
template <class Question>
bool becomesTrue(const Question& question) {
    for (int tries = 0; tries < 200; ++tries) {
        if (question())
            return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return false;
}

std::vector<cl_platform_id> allPlatforms() {
    cl_uint count = 0;
    try {
        if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
            return {};
    } catch (const Exception&) { // from OpenCV's entry points, on a machine without a loader
        return {};
    }
    std::vector<cl_platform_id> platforms(count);
    checkCl(clGetPlatformIDs(count, platforms.data(), nullptr), "list its platforms");
    return platforms;
}

std::vector<cl_device_id> usableDevices(const std::vector<cl_platform_id>& platforms) {
    std::vector<cl_device_id> usable;
    for (cl_platform_id platform : platforms) {
        cl_uint count = 0;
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
        // PoCL shows no devices to one thread while another starts it. The lock keeps our own OpenCV from
        // doing so, and asking again outlasts any other library.
        const AutoLock lock(getInitializationMutex());
        const std::vector<cl_platform_id> platforms = allPlatforms();
        auto* devices = new std::vector<cl_device_id>;
        const auto findsAny = [&] { return !(*devices = usableDevices(platforms)).empty(); };
        if (!platforms.empty() && becomesTrue(findsAny))
            noteDriverStarted();
        std::stable_sort(devices->begin(), devices->end(),
                         [](cl_device_id a, cl_device_id b) { return meritOf(a) > meritOf(b); });
        return devices;
    }();
    return ranked;
}

/// Refuses a driver that another library started before a fork. It takes commands, but never runs them.
void requireLiveDriver(cl_context context, cl_device_id device) {
    if (!isForkedChild())
        return;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem word = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(int), nullptr, nullptr);
    static const int zero = 0;
    cl_event written = nullptr;
    const auto isWritten = [&] {
        return clProperty<cl_int>(clGetEventInfo, written, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
    };
    if (!queue || !word ||
        clEnqueueWriteBuffer(queue, word, CL_FALSE, 0, sizeof(int), &zero, 0, nullptr, &written) !=
            CL_SUCCESS ||
        clFlush(queue) != CL_SUCCESS || !becomesTrue(isWritten))
        CV_Error(Error::GpuNotSupported, forkRemedy);
    clReleaseEvent(written);
    clReleaseMemObject(word);
    clReleaseCommandQueue(queue);
}

DeviceSearch openDevice(int number) {
    cl_device_id device = rankedDevices()[number];
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(propertyOf<cl_platform_id>(device, CL_DEVICE_PLATFORM)), 0};
    const ClOwner<_cl_context> context(clCreateContext(properties, 1, &device, nullptr, nullptr, nullptr),
                                       clReleaseContext);
    if (!context)
        return {nullptr,
                format("the driver of %s gives no context", clDeviceText(device, CL_DEVICE_NAME).c_str())};
    requireLiveDriver(context.get(), device);
    if (std::string problem = driverProblem(context.get(), device); !problem.empty())
        return {nullptr, std::move(problem)};
    return {Device::keptForEver(makeOpenClDevice(context.get(), device, number, false)), ""};
}

const DeviceSearch& ownDevice(int number) {
    static std::mutex mutex;
    static auto& opened = *new std::map<int, DeviceSearch>;
    const std::lock_guard lock(mutex);
    const auto found = opened.find(number);
    return found != opened.end() ? found->second : opened.emplace(number, openDevice(number)).first->second;
}

/// Past the last number for a device that is not listed, such as a part of one.
int numberOf(cl_device_id device) {
    const std::vector<cl_device_id>& ranked = rankedDevices();
    return static_cast<int>(std::find(ranked.begin(), ranked.end(), device) - ranked.begin());
}

/// The devices in contexts that others have made. OpenCL does not say when the owner is done with one, so
/// the library keeps only the few that were used last, and each thread's latest.
class BorrowedDevices {
public:
    static BorrowedDevices& instance() {
        static auto* devices = new BorrowedDevices;
        return *devices;
    }

    Device& open(cl_context context, cl_device_id id) {
        std::shared_ptr<Device> device = find(context, id);
        latestOfThread().swap(device);
        return *latestOfThread();
    }

    void releaseAllBut(const void* context) {
        latestOfThread().reset();
        const std::lock_guard lock(mutex_);
        for (Entry& entry : entries_)
            if (entry.context != context)
                entry.kept.reset();
    }

private:
    static constexpr int mostKeptForDevice = 4;

    struct Entry {
        cl_context context;
        cl_device_id id;
        std::weak_ptr<Device> device;
        std::shared_ptr<Device> kept;
    };

    static std::shared_ptr<Device>& latestOfThread() {
        thread_local std::shared_ptr<Device> latest;
        return latest;
    }

    std::shared_ptr<Device> find(cl_context context, cl_device_id id) {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<Device> device;
        entries_.remove_if([&](const Entry& entry) {
            const bool isWanted = entry.context == context && entry.id == id;
            if (isWanted)
                device = entry.device.lock();
            return isWanted || entry.device.expired();
        });
        if (!device) {
            requireLiveDriver(context, id);
            device = Device::listed(makeOpenClDevice(context, id, numberOf(id), true));
        }
        entries_.push_front({context, id, device, device});
        int newer = 0;
        for (Entry& entry : entries_)
            if (entry.id == id && newer++ >= mostKeptForDevice)
                entry.kept.reset();
        return device;
    }

    std::mutex mutex_;
    std::list<Entry> entries_; // the latest first
};

} // namespace

int openClDeviceCount() { return static_cast<int>(rankedDevices().size()); }

DeviceSearch findOpenClDevice(int number) {
    const int count = openClDeviceCount();
    if (count > 0 && number >= count)
        return {nullptr, format("no device %d; the numbers go from 0 to %d", number, count - 1)};
    if (count == 0)
        return {nullptr,
                format("no device with %s; install the GPU's OpenCL driver, or pocl-opencl-icd to run "
                       "on the CPU",
                       requirements)};
    if (number != ANY_DEVICE)
        return ownDevice(number);
    for (int candidate = 0; candidate < count; ++candidate)
        if (const DeviceSearch& search = ownDevice(candidate); search.device)
            return search;
    return ownDevice(0);
}

DeviceSearch findOpenClDeviceOf(QueueHandle queue) {
    auto* const borrowed = static_cast<cl_command_queue>(queue);
    GPUFEAT_REQUIRE(
        !(clProperty<cl_command_queue_properties>(clGetCommandQueueInfo, borrowed, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        "queue runs commands out of order; it must be an in-order queue");
    auto* const context = clProperty<cl_context>(clGetCommandQueueInfo, borrowed, CL_QUEUE_CONTEXT);
    auto* const id = clProperty<cl_device_id>(clGetCommandQueueInfo, borrowed, CL_QUEUE_DEVICE);
    if (numberOf(id) == openClDeviceCount() && !canRunKernels(id))
        return {nullptr,
                format("%s lacks one of %s", clDeviceText(id, CL_DEVICE_NAME).c_str(), requirements)};
    Device& device = BorrowedDevices::instance().open(context, id);
    if (std::string problem = driverProblem(context, id); !problem.empty())
        return {nullptr, std::move(problem)};
    return {&device, ""};
}

void releaseBorrowedContexts() {
    const ocl::OpenCLExecutionContext& current = ocl::OpenCLExecutionContext::getCurrentRef();
    BorrowedDevices::instance().releaseAllBut(current.empty() ? nullptr : current.getContext().ptr());
}

} // namespace cv::gpufeat::impl
