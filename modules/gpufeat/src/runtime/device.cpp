#include "runtime/device.hpp"

#include "runtime/backends.hpp"
#include "runtime/faults.hpp"

#include <atomic>

namespace cv::gpufeat {
namespace impl {
namespace {

std::atomic<size_t> allocatedBytes{0};

struct DeviceList {
    std::mutex mutex;
    std::vector<std::unique_ptr<Device>> devices;
};

DeviceList& deviceList() {
    static auto* list = new DeviceList;
    return *list;
}

} // namespace

Device& Device::adopt(std::unique_ptr<Device> device) {
    const std::lock_guard lock(deviceList().mutex);
    return *deviceList().devices.emplace_back(std::move(device));
}

Buffer Device::allocate(Memory memory, size_t bytes) {
    bytes = alignSize(std::max<size_t>(bytes, 1), 256);
    FailingStep::passOrThrow();
    const auto attempt = [&] {
        const bool fits = memory != Memory::device || allocatedBytes + bytes <= MemoryCap::bytes();
        return fits ? tryAllocate(memory, bytes) : nullptr;
    };
    std::shared_ptr<void> block = attempt();
    if (!block) {
        releaseCachedMemory();
        block = attempt();
    }
    if (!block)
        CV_Error(Error::StsNoMem,
                 format("%s could not provide %zu more bytes of %s memory; use a smaller image or batch",
                        description().c_str(), bytes, memory == Memory::device ? "device" : "pinned host"));
    if (memory != Memory::device)
        return {block, bytes};
    allocatedBytes += bytes;
    return {std::shared_ptr<void>(block.get(), [block, bytes](void*) { allocatedBytes -= bytes; }), bytes};
}

Buffer Device::allocateFilled(const void* data, size_t bytes) {
    Buffer buffer = allocate(Memory::device, bytes);
    if (bytes > 0) {
        QueueHandle queue = setUpQueue();
        upload(queue, buffer.handle(), 0, data, bytes);
        wait(queue);
    }
    return buffer;
}

QueueHandle Device::ownQueue() {
    static std::atomic<size_t> threadCount{0};
    thread_local const size_t threadNumber = threadCount++;
    return queueAt(threadNumber % threadQueueCount);
}

QueueHandle Device::queueAt(size_t index) {
    const std::lock_guard lock(queuesMutex_);
    QueueHandle& queue = queues_.at(index);
    if (!queue)
        queue = createQueue(index < threadQueueCount);
    return queue;
}

void Device::releaseCachedMemory() {
    for (BufferPool& pool : pools_)
        pool.clear();
    plans_.clear();
    releaseRecycledMemory(*this);
}

} // namespace impl

size_t deviceMemoryInUse() { return impl::allocatedBytes; }

void releaseDeviceMemory() {
    const std::lock_guard lock(impl::deviceList().mutex);
    for (const auto& device : impl::deviceList().devices)
        device->releaseCachedMemory();
}

} // namespace cv::gpufeat
