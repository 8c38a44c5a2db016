#include "cuda/cuda_device.hpp"

#include "cuda/cuda_memory.hpp"
#include "runtime/backends.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

uchar* addressOf(BufferHandle buffer, size_t offset) { return static_cast<uchar*>(buffer) + offset; }

uchar* addressOf(DeviceRows rows) { return addressOf(rows.buffer.handle(), rows.offset); }

class CudaDevice final : public Device {
public:
    CudaDevice(int ordinal, std::string description, const cudaDeviceProp& properties, int compiledFor)
        : memory_(ordinal, properties.totalGlobalMem), ordinal_(ordinal),
          description_(std::move(description)), memoryBytes_(properties.totalGlobalMem),
          mostLocalBytes_(properties.sharedMemPerBlockOptin),
          multiprocessors_(properties.multiProcessorCount), generation_(properties.major),
          compiledFor_(compiledFor) {
        check(
            cudaDeviceGetAttribute(&slownessOfDoubles_, cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal),
            "describe the device");
    }

    Backend backend() const override { return BACKEND_CUDA; }
    int number() const override { return ordinal_; }
    std::string description() const override { return description_; }
    size_t largestBuffer() const override { return memoryBytes_; }
    bool isAlive() const override { return memory_.isAlive(); }
    bool writesPinnedMemory() const override { return true; }
    int computeUnits() const override { return multiprocessors_; }
    int cudaArchitecture() const override { return compiledFor_; }
    int nvidiaGeneration() const override { return generation_; }
    size_t mostLocalBytes() const override { return mostLocalBytes_; }
    int slownessOfDoubles() const override { return slownessOfDoubles_; }

    void checkQueue(QueueHandle queue) override {
        const CurrentDevice current(ordinal_);
        cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
        check(cudaStreamIsCapturing(streamOf(queue), &capture), "use the stream");
        // A replayed graph would write to working memory that has since been lent to another call.
        GPUFEAT_REQUIRE(
            capture == cudaStreamCaptureStatusNone,
            "queue is a stream that is being captured into a graph; it must be an ordinary stream");
#if CUDART_VERSION >= 12080 // before that, the launch fails
        int owner = ordinal_;
        if (hasPeers_)
            check(cudaStreamGetDevice(streamOf(queue), &owner), "use the stream");
        requireOwner("queue", owner);
#endif
    }

    void launch(QueueHandle queue, const KernelCode& kernel, Grid grid,
                std::initializer_list<Argument> arguments) override {
        const CurrentDevice current(ordinal_);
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
        launch.dynamicSmemBytes = function.dynamicLocalBytes;
        if (function.dynamicLocalBytes > 0)
            check(cudaFuncSetAttribute(function.entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       function.dynamicLocalBytes),
                  "give a kernel its local memory");
        launch.stream = streamOf(queue);
        launch.attrs = &earlyStart;
        // Only code compiled for sm_90 or later waits for its predecessor by itself.
        launch.numAttrs = compiledFor_ >= 90 ? 1 : 0;
        check(cudaLaunchKernelExC(&launch, function.entry, values.data()), "launch a kernel");
    }

    void upload(QueueHandle queue, BufferHandle to, size_t offset, const void* from, size_t bytes) override {
        const CurrentDevice current(ordinal_);
        check(cudaMemcpyAsync(addressOf(to, offset), from, bytes, cudaMemcpyHostToDevice, streamOf(queue)),
              "copy to the device");
    }

    void download(QueueHandle queue, void* to, BufferHandle from, size_t offset, size_t bytes) override {
        const CurrentDevice current(ordinal_);
        check(cudaMemcpyAsync(to, addressOf(from, offset), bytes, cudaMemcpyDeviceToHost, streamOf(queue)),
              "copy from the device");
    }

    void copy(QueueHandle queue, DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) override {
        const CurrentDevice current(ordinal_);
        check(cudaMemcpy2DAsync(addressOf(to), to.step, addressOf(from), from.step, rowBytes, rows,
                                cudaMemcpyDeviceToDevice, streamOf(queue)),
              "copy on the device");
    }

    void wait(QueueHandle queue) override {
        const CurrentDevice current(ordinal_);
        check(cudaStreamSynchronize(streamOf(queue)), "finish its work");
    }

    std::shared_ptr<Fence> mark(QueueHandle queue) override {
        const CurrentDevice current(ordinal_);
        // Two threads' fences on one stream must be noted in the order in which they were recorded.
        const std::lock_guard lock(markMutex_);
        auto fence = std::make_shared<CudaFence>(ordinal_, streamOf(queue), spareEvents_.take());
        memory_.freeBehind(fence);
        return fence;
    }

    void markEveryQueue() noexcept override try {
        if (!isAlive())
            return;
        const CurrentDevice current(ordinal_);
        memory_.freeBehindEveryStream(spareEvents_);
    } catch (const Exception&) { // CUDA has shut down, as at process exit
    }

    void create(OutputArray output, Size size, int type) override {
        const CurrentDevice current(ordinal_);
        try {
            output.create(size, type);
        } catch (const Exception&) {
            if (cudaGetLastError() != cudaErrorMemoryAllocation)
                throw;
            releaseCachedMemory();
            output.create(size, type);
        }
    }

    std::optional<DeviceRows> locate(InputArray array, AccessFlag /*access*/) override {
        if (!array.isGpuMat())
            return std::nullopt;
        const auto& matrix = *static_cast<const cuda::GpuMat*>(array.getObj());
        if (hasPeers_ && matrix.data) {
            cudaPointerAttributes memory{};
            check(cudaPointerGetAttributes(&memory, matrix.data), "find a GpuMat's device");
            requireOwner("a GpuMat", memory.type == cudaMemoryTypeDevice ? memory.device : ordinal_);
        }
        const size_t misalignment = reinterpret_cast<size_t>(matrix.data) % 16;
        return DeviceRows{DeviceBytes(matrix.data - misalignment), misalignment, matrix.step};
    }

    void wrap(DeviceRows rows, Size size, int type, OutputArray header) override {
        GPUFEAT_REQUIRE(header.isGpuMat(), "the results are on CUDA, so a view of them must be a GpuMat");
        header.getGpuMatRef() = cuda::GpuMat(size, type, addressOf(rows), rows.step);
    }

protected:
    std::shared_ptr<void> tryAllocate(Memory memory, size_t bytes) override {
        const CurrentDevice current(ordinal_);
        if (memory == Memory::device)
            return memory_.tryAllocate(bytes);
        void* block = nullptr;
        if (ranOutOfMemory(cudaMallocHost(&block, bytes)))
            return nullptr;
        return {block, [](void* address) {
                    const OutsideCaptures outside;
                    failed(cudaFreeHost(address));
                }};
    }

    void finishFreeing() override {
        const CurrentDevice current(ordinal_);
        memory_.trim();
    }

    QueueHandle createQueue(bool followsDefault) override {
        const CurrentDevice current(ordinal_);
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, followsDefault ? cudaStreamDefault : cudaStreamNonBlocking),
              "create a stream");
        return stream;
    }

private:
    void requireOwner(const char* what, int owner) const {
        GPUFEAT_REQUIRE(owner == ordinal_,
                        "%s is on CUDA device %d, but the call is for device %d; give the object "
                        "setDevice(%d), or make that device current",
                        what, owner, ordinal_, owner);
    }

    SpareEvents spareEvents_;
    CudaMemory memory_;
    std::mutex markMutex_;
    bool hasPeers_ = cudaDeviceCount() > 1;
    int ordinal_;
    std::string description_;
    size_t memoryBytes_;
    size_t mostLocalBytes_;
    int multiprocessors_;
    int slownessOfDoubles_ = 0;
    int generation_;
    int compiledFor_; // the architecture of the code that it runs, as in 90
};

} // namespace

std::unique_ptr<Device> makeCudaDevice(int ordinal, std::string description, const cudaDeviceProp& properties,
                                       int compiledFor) {
    return std::make_unique<CudaDevice>(ordinal, std::move(description), properties, compiledFor);
}

} // namespace cv::gpufeat::impl
