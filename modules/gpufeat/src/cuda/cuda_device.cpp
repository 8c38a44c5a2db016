#include "cuda/cufft_transform.hpp"
#include "cuda/probe.hpp"
#include "runtime/backends.hpp"
#include "runtime/require.hpp"

#include <cuda_runtime_api.h>

#include <atomic>
#include <map>

namespace cv::gpufeat::impl {
namespace {

/// Also clears the error, which the application's next check would otherwise find.
bool failed(cudaError_t status) {
    if (status != cudaSuccess)
        cudaGetLastError();
    return status != cudaSuccess;
}

void check(cudaError_t status, const char* action) {
    if (failed(status))
        CV_Error(Error::GpuApiCallError, format("CUDA could not %s: %s", action, cudaGetErrorString(status)));
}

cudaStream_t streamOf(QueueHandle queue) { return static_cast<cudaStream_t>(queue); }

uchar* addressOf(BufferHandle buffer, size_t offset) { return static_cast<uchar*>(buffer) + offset; }

/// Makes a device current for a while. Results can be read from a thread whose current device is another.
class DeviceScope {
public:
    explicit DeviceScope(int ordinal) : ordinal_(ordinal) {
        check(cudaGetDevice(&before_), "name the current device");
        if (before_ != ordinal)
            check(cudaSetDevice(ordinal), "change the current device");
    }
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope() {
        if (before_ != ordinal_)
            cudaSetDevice(before_);
    }

private:
    int ordinal_;
    int before_ = 0;
};

/// Unlike its address, this is never given to another stream.
unsigned long long idOf(cudaStream_t stream) {
    unsigned long long id = 0;
    check(cudaStreamGetId(stream, &id), "identify a stream");
    return id;
}

class CudaFence final : public Fence {
public:
    explicit CudaFence(cudaStream_t stream) : streamId_(idOf(stream)) {
        cudaEvent_t event = nullptr;
        check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
        event_.reset(event);
        check(cudaEventRecord(event, stream), "record an event");
    }

    bool reached() override {
        if (!reached_ && cudaEventQuery(event_.get()) == cudaSuccess)
            reached_ = true;
        return reached_;
    }

    void wait() override { check(cudaEventSynchronize(event_.get()), "wait for an event"); }

    void holdBack(QueueHandle queue) override {
        if (!reached_ && idOf(streamOf(queue)) != streamId_)
            check(cudaStreamWaitEvent(streamOf(queue), event_.get()), "order two streams");
    }

private:
    unsigned long long streamId_;
    std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, cudaEventDestroy};
    std::atomic<bool> reached_{false};
};

class CudaDevice final : public Device {
public:
    CudaDevice(int ordinal, std::string description, const cudaDeviceProp& properties, int compiledFor)
        : ordinal_(ordinal), description_(std::move(description)), memoryBytes_(properties.totalGlobalMem),
          multiprocessors_(properties.multiProcessorCount), compiledFor_(compiledFor) {}

    Backend backend() const override { return BACKEND_CUDA; }
    std::string description() const override { return description_; }
    size_t largestBuffer() const override { return memoryBytes_; }
    bool groupsCanWait() const override { return true; }
    int computeUnits() const override { return multiprocessors_; }
    bool hasFastKernels() const override { return compiledFor_ >= 80; }

#ifdef GPUFEAT_HAVE_CUFFT
    bool hasFft() const override { return canLoadCufft(); }

    std::unique_ptr<FftTransform> planFft(FftShape shape, FftDirection direction) override {
        const DeviceScope scope(ordinal_);
        return planWithCufft(shape, direction);
    }
#endif

    void launch(QueueHandle queue, Kernel kernel, Grid grid,
                std::initializer_list<Argument> arguments) override {
        AutoBuffer<void*, 16> values(arguments.size());
        std::transform(arguments.begin(), arguments.end(), values.data(),
                       [](const Argument& argument) { return const_cast<void*>(argument.value); });
        // Lets a kernel's start-up overlap the end of the one before it.
        cudaLaunchAttribute earlyStart{};
        earlyStart.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        earlyStart.val.programmaticStreamSerializationAllowed = 1;

        const CudaKernel function = kernel.onCuda();
        cudaLaunchConfig_t launch{};
        launch.gridDim = dim3(grid.x, grid.y, grid.z);
        launch.blockDim = dim3(function.groupSize);
        launch.stream = streamOf(queue);
        launch.attrs = &earlyStart;
        // Only code compiled for sm_90 or later waits for its predecessor by itself.
        launch.numAttrs = compiledFor_ >= 90 ? 1 : 0;
        check(cudaLaunchKernelExC(&launch, function.entry, values.data()), "launch a kernel");
    }

    void upload(QueueHandle queue, BufferHandle to, size_t offset, const void* from, size_t bytes) override {
        check(cudaMemcpyAsync(addressOf(to, offset), from, bytes, cudaMemcpyHostToDevice, streamOf(queue)),
              "copy to the device");
    }

    void download(QueueHandle queue, void* to, BufferHandle from, size_t offset, size_t bytes) override {
        check(cudaMemcpyAsync(to, addressOf(from, offset), bytes, cudaMemcpyDeviceToHost, streamOf(queue)),
              "copy from the device");
    }

    void copy(QueueHandle queue, DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) override {
        check(cudaMemcpy2DAsync(addressOf(to.buffer, to.offset), to.step, addressOf(from.buffer, from.offset),
                                from.step, rowBytes, rows, cudaMemcpyDeviceToDevice, streamOf(queue)),
              "copy on the device");
    }

    void wait(QueueHandle queue) override {
        check(cudaStreamSynchronize(streamOf(queue)), "finish its work");
    }

    std::shared_ptr<Fence> mark(QueueHandle queue) override {
        const DeviceScope scope(ordinal_);
        return std::make_shared<CudaFence>(streamOf(queue));
    }

    std::optional<DeviceRows> locate(InputArray array, AccessFlag /*access*/) override {
        if (!array.isGpuMat())
            return std::nullopt;
        const auto& matrix = *static_cast<const cuda::GpuMat*>(array.getObj());
        const size_t misalignment = reinterpret_cast<size_t>(matrix.data) % 16;
        return DeviceRows{matrix.data - misalignment, misalignment, matrix.step};
    }

    void wrap(DeviceRows rows, Size size, int type, OutputArray header) override {
        GPUFEAT_REQUIRE(header.isGpuMat(), "the results are on CUDA, so a view of them must be a GpuMat");
        header.getGpuMatRef() = cuda::GpuMat(size, type, addressOf(rows.buffer, rows.offset), rows.step);
    }

protected:
    std::shared_ptr<void> tryAllocate(Memory memory, size_t bytes) override {
        const DeviceScope scope(ordinal_);
        void* block = nullptr;
        const cudaError_t status =
            memory == Memory::device ? cudaMalloc(&block, bytes) : cudaMallocHost(&block, bytes);
        if (failed(status) && status == cudaErrorMemoryAllocation)
            return nullptr;
        check(status, "allocate memory");
        return {block, memory == Memory::device ? cudaFree : cudaFreeHost};
    }

    QueueHandle createQueue(bool followsDefault) override {
        const DeviceScope scope(ordinal_);
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, followsDefault ? cudaStreamDefault : cudaStreamNonBlocking),
              "create a stream");
        return stream;
    }

private:
    int ordinal_;
    std::string description_;
    size_t memoryBytes_;
    int multiprocessors_;
    int compiledFor_; // the architecture of the code that it runs, as in 90
};

DeviceSearch openDevice(int ordinal) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "describe the device");
    const std::string description = format("%s (sm_%d%d, %zu MiB)", properties.name, properties.major,
                                           properties.minor, properties.totalGlobalMem >> 20);
    cudaFuncAttributes kernel{};
    const cudaError_t status = cudaFuncGetAttributes(&kernel, probeKernel());
    if (failed(status))
        return {nullptr, format("%s cannot run this build (%s); gpufeat needs sm_75 or later, named in "
                                "CMAKE_CUDA_ARCHITECTURES",
                                description.c_str(), cudaGetErrorString(status))};
    return {&Device::adopt(std::make_unique<CudaDevice>(ordinal, description, properties, kernel.ptxVersion)),
            ""};
}

} // namespace

DeviceSearch findCudaDevice() {
    static const cudaError_t driverStatus = [] {
        int count = 0;
        const cudaError_t status = cudaGetDeviceCount(&count);
        return failed(status) ? status : cudaSuccess;
    }();
    if (driverStatus != cudaSuccess)
        return {nullptr, format("no device (%s); it needs an NVIDIA GPU and a driver for CUDA %d",
                                cudaGetErrorString(driverStatus), CUDART_VERSION / 1000)};
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "name the current device");

    static std::mutex mutex;
    static auto& opened = *new std::map<int, Device*>;
    const std::lock_guard lock(mutex);
    if (Device* device = opened[ordinal])
        return {device, ""};
    DeviceSearch search = openDevice(ordinal);
    opened[ordinal] = search.device;
    return search;
}

void checkCudaStream(QueueHandle stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(streamOf(stream), &capture), "use the stream");
    // A replayed graph would write to working memory that has since been lent to another call.
    GPUFEAT_REQUIRE(capture == cudaStreamCaptureStatusNone,
                    "queue is a stream that is being captured into a graph; it must be an ordinary stream");
}

} // namespace cv::gpufeat::impl
