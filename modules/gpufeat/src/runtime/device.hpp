#pragma once

#include "runtime/buffer_pool.hpp"
#include "runtime/device_pointer.hpp"
#include "runtime/kernel.hpp"
#include "runtime/kernels/rows.h"
#include "runtime/plan_cache.hpp"

#include <opencv2/gpufeat/device.hpp>

#include <array>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>

namespace cv::gpufeat::impl {

/// Work groups along each axis. A kernel declares its own group size.
struct Grid {
    int x = 1;
    int y = 1;
    int z = 1;
};

/// For a count that only the device knows: groups for the usual one, which loop over any excess.
inline int groupsFor(int items, int itemsPerGroup) {
    return std::clamp(items / itemsPerGroup + 1, 1, 1 << 16);
}

struct Argument {
    const void* value;
    size_t bytes;
};

/// Rows of bytes in device memory. `buffer` is aligned, so alignment can be read from the other two.
struct DeviceRows {
    DeviceBytes buffer = nullptr;
    size_t offset = 0;
    size_t step = 0;

    /// For a kernel, beside `buffer`.
    Rows layout() const { return {offset, step}; }
};

/// One GPU behind CUDA or OpenCL. Only a borrowed one is ever destroyed, so objects can be at process exit.
/// Every method may be called from any thread; those that take a queue only enqueue, except wait().
class Device : public std::enable_shared_from_this<Device> {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual Backend backend() const = 0;
    /// What setDevice knows it as.
    virtual int number() const = 0;
    virtual std::string description() const = 0;
    /// No single allocation can have more bytes.
    virtual size_t largestBuffer() const = 0;
    /// Whether it works in a context that someone else made, such as OpenCV's.
    virtual bool isBorrowed() const { return false; }
    /// False once its memory and queues are gone, as after cudaDeviceReset().
    virtual bool isAlive() const { return true; }
    /// Whether a kernel can take the address of pinned memory as a buffer.
    virtual bool writesPinnedMemory() const { return false; }
    /// Multiprocessors or cores: how many groups it takes to give each some work.
    virtual int computeUnits() const = 0;
    /// The CUDA architecture that its code was compiled for, as in 90. It is 0 on OpenCL.
    virtual int cudaArchitecture() const { return 0; }
    /// The GPU's own major compute capability, which can be above its code's. It is 0 for another maker's.
    virtual int nvidiaGeneration() const = 0;
    /// Whether its kernels are compiled with HAS_TENSOR_CORES, which NVIDIA's OpenCL also allows.
    virtual bool hasTensorCores() const { return cudaArchitecture() >= 80; }
    /// The most local memory that a group can have. Shared kernels use no more than the default.
    virtual size_t mostLocalBytes() const { return size_t{32} << 10; }
    /// About how many times longer arithmetic takes in doubles than in floats, or 0 if it has no doubles.
    virtual int slownessOfDoubles() const = 0;

    /// Refuses a caller's queue that the library cannot enqueue on.
    virtual void checkQueue(QueueHandle /*queue*/) {}

    virtual void launch(QueueHandle queue, const KernelCode& kernel, Grid grid,
                        std::initializer_list<Argument> arguments) = 0;
    virtual void upload(QueueHandle queue, BufferHandle to, size_t offset, const void* from,
                        size_t bytes) = 0;
    virtual void download(QueueHandle queue, void* to, BufferHandle from, size_t offset, size_t bytes) = 0;
    virtual void copy(QueueHandle queue, DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) = 0;
    virtual void wait(QueueHandle queue) = 0;
    /// A fence behind all that the queue holds now.
    virtual std::shared_ptr<Fence> mark(QueueHandle queue) = 0;
    /// Call this before letting go of memory that the application has seen. That memory is then freed behind
    /// what the application's own queues hold now, too.
    virtual void markEveryQueue() noexcept {}

    /// Gives an output its size and type. A new GpuMat is on this device.
    virtual void create(OutputArray output, Size size, int type) { output.create(size, type); }
    /// Where a GpuMat's or UMat's elements are, if they are on this device. Refuses another CUDA device's.
    virtual std::optional<DeviceRows> locate(InputArray array, AccessFlag access) = 0;
    /// The reverse of locate(): points a GpuMat or UMat at memory that it does not own.
    virtual void wrap(DeviceRows rows, Size size, int type, OutputArray header) = 0;

    /// Gives cached memory back and tries again before it throws.
    /// @param roomyBytes A larger size to take instead if memory is not short.
    Buffer allocate(Memory memory, size_t bytes, size_t roomyBytes = 0);
    /// Device memory that holds a copy of `table` when this returns.
    template <class Element>
    DeviceTable<Element> allocateFilled(const std::vector<Element>& table) {
        return {allocateFilled(table.data(), table.size() * sizeof(Element))};
    }

    /// A queue for the calling thread. Threads share one only when there are many.
    QueueHandle ownQueue();

    BufferPool& pool(Memory memory) { return pools_.at(static_cast<size_t>(memory)); }
    PlanCache& plans() { return plans_; }
    void releaseCachedMemory();

    /// Adds a new device to the list that releaseDeviceMemory() walks.
    static std::shared_ptr<Device> listed(std::shared_ptr<Device> device);
    /// The same for one that is never destroyed.
    static Device* keptForEver(std::shared_ptr<Device> device);

protected:
    /// Null if memory has run out.
    virtual std::shared_ptr<void> tryAllocate(Memory memory, size_t bytes) = 0;
    /// Waits until the memory that was let go is free for anyone.
    virtual void finishFreeing() {}
    /// `followsDefault`: its work waits for that on CUDA's default stream, where a GpuMat may be written.
    virtual QueueHandle createQueue(bool followsDefault) = 0;
    /// For set-up that has to wait, so that it never waits behind a caller's work.
    QueueHandle setUpQueue() { return queueAt(threadQueueCount); }
    /// Null for those that were never needed.
    std::vector<QueueHandle> createdQueues() const { return {queues_.begin(), queues_.end()}; }

private:
    static constexpr size_t threadQueueCount = 8;

    Buffer allocateFilled(const void* data, size_t bytes);
    QueueHandle queueAt(size_t index);

    std::array<BufferPool, std::size(allMemories)> pools_{
        {{*this, Memory::device}, {*this, Memory::pinnedHost}, {*this, Memory::zeroed}}};
    PlanCache plans_;
    std::mutex queuesMutex_;
    std::array<QueueHandle, threadQueueCount + 1> queues_{}; // the last one is for set-up
};

/// Where a call's work goes.
struct Target {
    Device* device = nullptr;
    QueueHandle queue = nullptr;
};

} // namespace cv::gpufeat::impl
