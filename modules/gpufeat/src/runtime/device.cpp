#include "runtime/device.hpp"

#include "runtime/backends.hpp"
#include "runtime/fork.hpp"
#include "runtime/test_overrides.hpp"

#include <atomic>
#include <functional>

namespace cv::gpufeat {
namespace impl {
namespace {

std::atomic<size_t> allocatedBytes{0};

struct DeviceList {
    std::mutex mutex;
    std::vector<std::weak_ptr<Device>> devices;
    std::vector<std::shared_ptr<Device>> kept;
};

DeviceList& deviceList() {
    static auto* list = new DeviceList;
    return *list;
}

} // namespace

std::shared_ptr<Device> Device::listed(std::shared_ptr<Device> device) {
    const std::lock_guard lock(deviceList().mutex);
    std::vector<std::weak_ptr<Device>>& devices = deviceList().devices;
    devices.erase(
        std::remove_if(devices.begin(), devices.end(), std::mem_fn(&std::weak_ptr<Device>::expired)),
        devices.end());
    devices.push_back(device);
    return device;
}

Device* Device::keptForEver(std::shared_ptr<Device> device) {
    device = listed(std::move(device));
    const std::lock_guard lock(deviceList().mutex);
    return deviceList().kept.emplace_back(std::move(device)).get();
}

Buffer Device::allocate(Memory memory, size_t bytes, size_t roomyBytes) {
    failIfTestAsks();
    const size_t needed = std::max<size_t>(bytes, 1);
    const auto attempt = [&](size_t wanted) {
        bytes = alignSize(wanted, 256);
        const bool fits = memory != Memory::device || allocatedBytes + bytes <= testOverrides.deviceBytes;
        return fits ? tryAllocate(memory, bytes) : nullptr;
    };
    std::shared_ptr<void> block = attempt(std::max(needed, roomyBytes));
    if (!block) {
        releaseCachedMemory();
        block = attempt(needed);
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
    finishFreeing();
}

} // namespace impl

size_t deviceMemoryInUse() { return impl::allocatedBytes; }

void releaseDeviceMemory() {
    if (impl::hasInheritedDriver())
        return;
    impl::releaseBorrowedContexts();
    const std::lock_guard lock(impl::deviceList().mutex);
    for (const std::weak_ptr<impl::Device>& entry : impl::deviceList().devices)
        if (const std::shared_ptr<impl::Device> device = entry.lock(); device && device->isAlive())
            device->releaseCachedMemory();
}

} // namespace cv::gpufeat
