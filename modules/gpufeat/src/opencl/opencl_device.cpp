#include "opencl/opencl_device.hpp"

#include "opencl/double_speed.hpp"
#include "opencl/pocl_guard.hpp"
#include "opencl/programs.hpp"
#include "runtime/fork.hpp"
#include "runtime/require.hpp"

#include <atomic>
#include <unordered_map>

namespace cv::gpufeat::impl {
namespace {

cl_command_queue queueOf(QueueHandle queue) { return static_cast<cl_command_queue>(queue); }

cl_mem memoryOf(BufferHandle buffer) { return static_cast<cl_mem>(buffer); }

void copyRectangle(QueueHandle queue, DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) {
    const size_t toOrigin[] = {to.offset % to.step, to.offset / to.step, 0};
    const size_t fromOrigin[] = {from.offset % from.step, from.offset / from.step, 0};
    const size_t region[] = {rowBytes, rows, 1};
    checkCl(clEnqueueCopyBufferRect(queueOf(queue), memoryOf(from.buffer.handle()),
                                    memoryOf(to.buffer.handle()), fromOrigin, toOrigin, region, from.step, 0,
                                    to.step, 0, 0, nullptr, nullptr),
            "copy on the device");
}

class OpenClFence final : public Fence {
public:
    explicit OpenClFence(cl_command_queue queue) {
        checkCl(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event_), "mark a queue");
        // Work need not start before a flush, and another queue may come to wait for it.
        clFlush(queue);
    }
    ~OpenClFence() override { clReleaseEvent(event_); }

    bool reached() override {
        if (!reached_ &&
            clProperty<cl_int>(clGetEventInfo, event_, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE)
            reached_ = true;
        return reached_;
    }

    void wait() override { checkCl(clWaitForEvents(1, &event_), "wait for an event"); }

    void holdBack(QueueHandle queue) override {
        // A queue lives as long as its commands do, so an equal handle is the same queue.
        if (!reached_ &&
            clProperty<cl_command_queue>(clGetEventInfo, event_, CL_EVENT_COMMAND_QUEUE) != queue)
            checkCl(clEnqueueBarrierWithWaitList(queueOf(queue), 1, &event_, nullptr), "order two queues");
    }

private:
    cl_event event_ = nullptr;
    std::atomic<bool> reached_{false};
};

class OpenClDevice final : public Device {
public:
    OpenClDevice(cl_context context, cl_device_id device, int number, bool isBorrowed)
        : context_(context), device_(device), number_(number), isPocl_(isPocl(device)),
          isBorrowed_(isBorrowed), nvidiaGeneration_(nvidiaGenerationOf(device)),
          slownessOfDoubles_(slownessOfDoublesOn(modelOf(device))) {
        checkCl(clRetainContext(context), "keep a context");
    }

    ~OpenClDevice() override {
        try {
            releaseCachedMemory();
        } catch (const Exception&) { // a broken context has no work left to wait for
        }
        for (const auto& [name, loaded] : kernels_)
            if (loaded.function)
                clReleaseKernel(loaded.function);
        for (QueueHandle queue : createdQueues())
            if (queue)
                clReleaseCommandQueue(queueOf(queue));
        if (isPocl_)
            forgetLaunchesOnPocl(context_);
        clReleaseContext(context_);
    }

    Backend backend() const override { return BACKEND_OPENCL; }
    int number() const override { return number_; }

    std::string description() const override {
        return format(
            "%s (%s, %zu MiB)", clDeviceText(device_, CL_DEVICE_NAME).c_str(),
            clDeviceText(device_, CL_DEVICE_VERSION).c_str(),
            size_t{clProperty<cl_ulong>(clGetDeviceInfo, device_, CL_DEVICE_GLOBAL_MEM_SIZE) >> 20});
    }

    size_t largestBuffer() const override {
        return clProperty<cl_ulong>(clGetDeviceInfo, device_, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    bool isBorrowed() const override { return isBorrowed_; }
    int nvidiaGeneration() const override { return nvidiaGeneration_; }
    bool hasTensorCores() const override { return compilesTensorCores(nvidiaGeneration_); }

    int computeUnits() const override {
        return static_cast<int>(clProperty<cl_uint>(clGetDeviceInfo, device_, CL_DEVICE_MAX_COMPUTE_UNITS));
    }

    int slownessOfDoubles() const override { return slownessOfDoubles_; }

    void launch(QueueHandle queue, const KernelCode& kernel, Grid grid,
                std::initializer_list<Argument> arguments) override {
        LoadedKernel& loaded = entryFor(kernel);
        // A cl_kernel holds its arguments, so threads take turns from the first of them to the launch.
        const std::lock_guard lock(loaded.mutex);
        if (!loaded.function)
            load(kernel, loaded);
        cl_uint index = 0;
        for (const Argument& argument : arguments)
            checkCl(clSetKernelArg(loaded.function, index++, argument.bytes, argument.value),
                    "pass an argument");
        const size_t items[] = {grid.x * loaded.groupSize[0], static_cast<size_t>(grid.y),
                                static_cast<size_t>(grid.z)};
        const auto enqueue = [&](cl_uint waitCount, const cl_event* waitList, cl_event* event) {
            return clEnqueueNDRangeKernel(queueOf(queue), loaded.function, 3, nullptr, items,
                                          loaded.groupSize, waitCount, waitList, event);
        };
        const cl_int status = isPocl_ ? launchOnPocl(context_, enqueue) : enqueue(0, nullptr, nullptr);
        if (status != CL_SUCCESS)
            reportFailedLaunch(status, kernel, loaded);
    }

    void upload(QueueHandle queue, BufferHandle to, size_t offset, const void* from, size_t bytes) override {
        checkCl(clEnqueueWriteBuffer(queueOf(queue), memoryOf(to), CL_FALSE, offset, bytes, from, 0, nullptr,
                                     nullptr),
                "copy to the device");
    }

    void download(QueueHandle queue, void* to, BufferHandle from, size_t offset, size_t bytes) override {
        checkCl(clEnqueueReadBuffer(queueOf(queue), memoryOf(from), CL_FALSE, offset, bytes, to, 0, nullptr,
                                    nullptr),
                "copy from the device");
    }

    void copy(QueueHandle queue, DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) override {
        // Mesa 26.1 copies the gaps between the rows too if both steps equal the number of rows.
        if (to.step == rows && from.step == rows && rowBytes < rows) {
            copyRectangle(queue, to, from, rowBytes, 1);
            to.offset += to.step;
            from.offset += from.step;
            --rows;
        }
        copyRectangle(queue, to, from, rowBytes, rows);
    }

    void wait(QueueHandle queue) override { checkCl(clFinish(queueOf(queue)), "finish its work"); }

    std::shared_ptr<Fence> mark(QueueHandle queue) override {
        return std::make_shared<OpenClFence>(queueOf(queue));
    }

    std::optional<DeviceRows> locate(InputArray array, AccessFlag access) override {
        if (!array.isUMat())
            return std::nullopt;
        const auto& matrix = *static_cast<const UMat*>(array.getObj());
        if (!matrix.u || !matrix.u->handle ||
            clProperty<cl_context>(clGetMemObjectInfo, memoryOf(matrix.u->handle), CL_MEM_CONTEXT) !=
                context_)
            return std::nullopt;
        // OpenCV wraps a Mat's own memory at any multiple of 4, and kernels load 16 bytes at once.
        if (clProperty<size_t>(clGetMemObjectInfo, memoryOf(matrix.u->handle), CL_MEM_HOST_PTR) % 16 != 0)
            return std::nullopt;
        // While a Mat from getMat() is alive the host has the elements, and handle() would throw.
        if (matrix.u->refcount != 0)
            return std::nullopt;
        return DeviceRows{DeviceBytes(matrix.handle(access)), matrix.offset, matrix.step[0]};
    }

    void wrap(DeviceRows rows, Size size, int type, OutputArray header) override {
        GPUFEAT_REQUIRE(header.isUMat(), "the results are on OpenCL, so a view of them must be a UMat");
        GPUFEAT_REQUIRE(ocl::Context::getDefault().ptr() == context_,
                        "the results are not in OpenCV's OpenCL context, so no UMat can view them; enqueue "
                        "on ocl::Queue::getDefault()");
        UMat view;
        ocl::convertFromBuffer(rows.buffer.handle(), rows.step, size.height, size.width, type, view);
        view.offset = rows.offset;
        header.getUMatRef() = view;
    }

protected:
    std::shared_ptr<void> tryAllocate(Memory memory, size_t bytes) override {
        // Drivers otherwise allocate on first use, when it is too late to report: PoCL then aborts.
        const bool isHost = memory == Memory::pinnedHost || isProcessor();
        cl_int status = CL_SUCCESS;
        cl_mem created = clCreateBuffer(context_, CL_MEM_READ_WRITE | (isHost ? CL_MEM_ALLOC_HOST_PTR : 0),
                                        bytes, nullptr, &status);
        const auto hasRunOut = [&] {
            if (isOutOfMemory(status) || status == CL_OUT_OF_RESOURCES)
                return true;
            checkCl(status, "allocate memory");
            return false;
        };
        if (hasRunOut())
            return nullptr;
        const std::shared_ptr<_cl_mem> buffer(created, clReleaseMemObject);
        cl_command_queue queue = queueOf(setUpQueue());
        if (memory == Memory::device) {
            status = clEnqueueMigrateMemObjects(queue, 1, &created, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                                0, nullptr, nullptr);
            status = status == CL_SUCCESS ? clFinish(queue) : status;
            return hasRunOut() ? nullptr : buffer;
        }
        // Drivers pin a mapped buffer, and copy from its address without staging.
        void* mapped = clEnqueueMapBuffer(queue, created, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                          nullptr, nullptr, &status);
        if (hasRunOut())
            return nullptr;
        return {mapped, [buffer, queue](void* address) {
                    clEnqueueUnmapMemObject(queue, buffer.get(), address, 0, nullptr, nullptr);
                    clFinish(queue);
                }};
    }

    QueueHandle createQueue(bool /*followsDefault*/) override {
        cl_int status = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueue(context_, device_, 0, &status);
        checkCl(status, "create a queue");
        return queue;
    }

private:
    struct LoadedKernel {
        std::mutex mutex;
        cl_kernel function = nullptr;
        size_t groupSize[3] = {};
    };

    bool isProcessor() const {
        return clProperty<cl_device_type>(clGetDeviceInfo, device_, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    }

    LoadedKernel& entryFor(const KernelCode& kernel) {
        const std::lock_guard lock(kernelsMutex_);
        return kernels_[kernel.name];
    }

    void load(const KernelCode& kernel, LoadedKernel& loaded) {
        const ClProgram program = buildProgram(context_, device_, kernel.name, kernel.openClSource);
        cl_int status = CL_SUCCESS;
        cl_kernel function = clCreateKernel(program.get(), kernel.name, &status);
        checkCl(status, "create a kernel");
        checkCl(clGetKernelWorkGroupInfo(function, device_, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                         sizeof(loaded.groupSize), loaded.groupSize, nullptr),
                "read a kernel's group size");
        loaded.function = function;
    }

    /// A kernel that needs many registers can have a lower limit on its group size than the device has. That
    /// limit is read only after a failure, because some drivers run larger groups than they report.
    void reportFailedLaunch(cl_int status, const KernelCode& kernel, const LoadedKernel& loaded) const {
        size_t limit = SIZE_MAX;
        clGetKernelWorkGroupInfo(loaded.function, device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof(limit), &limit,
                                 nullptr);
        if (limit < loaded.groupSize[0])
            CV_Error(
                Error::GpuNotSupported,
                format("gpufeat's kernel %s needs groups of %zu threads, but %s allows it only %zu; update "
                       "its driver, or choose another device",
                       kernel.name, loaded.groupSize[0], clDeviceText(device_, CL_DEVICE_NAME).c_str(),
                       limit));
        checkCl(status, format("launch the kernel %s", kernel.name).c_str());
    }

    cl_context context_;
    cl_device_id device_;
    int number_;
    bool isPocl_;
    bool isBorrowed_;
    int nvidiaGeneration_;
    int slownessOfDoubles_;
    std::mutex kernelsMutex_;
    std::unordered_map<std::string_view, LoadedKernel> kernels_;
};

} // namespace

std::shared_ptr<Device> makeOpenClDevice(cl_context context, cl_device_id device, int number,
                                         bool isBorrowed) {
    return {new OpenClDevice(context, device, number, isBorrowed), [](const Device* unused) {
                if (!hasInheritedDriver())
                    delete unused;
            }};
}

} // namespace cv::gpufeat::impl
