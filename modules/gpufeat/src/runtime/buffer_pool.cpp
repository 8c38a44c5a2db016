#include "runtime/buffer_pool.hpp"

#include "runtime/device.hpp"

#include <cmath>
#include <utility>

namespace cv::gpufeat::impl {
namespace {

// A caller that enqueues faster than the device works is slowed down once this much is in flight.
constexpr size_t maxBusyBuffers = 256;
constexpr size_t maxBusyPinnedBytes = size_t{256} << 20;
// Calls on different queues take turns once their buffers of one size hold this much. So much work fills the
// device anyway.
constexpr size_t maxBusyBytesOfOneSize = size_t{512} << 20;

/// The smallest buffer that fits is best; failing that, the largest, which is then replaced.
bool suitsBetter(size_t candidate, size_t best, size_t wanted) {
    return best >= wanted ? candidate >= wanted && candidate < best : candidate > best;
}

} // namespace

BufferPool::Entry BufferPool::removeBestFor(size_t bytes, QueueHandle queue) {
    const std::lock_guard lock(mutex_);
    const bool isPinned = memory_ == Memory::pinnedHost;
    auto best = entries_.end();
    auto oldestBusy = entries_.end();
    auto oldestBusyOfSize = entries_.end();
    size_t busyBuffers = 0;
    size_t busyBytes = 0;
    size_t busyBytesOfSize = 0;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        const size_t size = entry->buffer.bytes;
        const bool mustBeIdle = isPinned || entry->queue != queue;
        if (mustBeIdle && entry->fence && entry->fence->reached())
            entry->fence.reset();
        if (mustBeIdle && entry->fence) {
            if (busyBuffers++ == 0)
                oldestBusy = entry;
            busyBytes += size;
            if (size >= bytes && size / 4 <= bytes) {
                oldestBusyOfSize = busyBytesOfSize == 0 ? entry : oldestBusyOfSize;
                busyBytesOfSize += size;
            }
        } else if (best == entries_.end() || suitsBetter(size, best->buffer.bytes, bytes)) {
            best = entry;
        }
    }
    if (best == entries_.end() || best->buffer.bytes < bytes) {
        const bool isFlooded = busyBuffers >= maxBusyBuffers || (isPinned && busyBytes >= maxBusyPinnedBytes);
        if (busyBytesOfSize >= maxBusyBytesOfOneSize || (isFlooded && busyBytesOfSize > 0))
            best = oldestBusyOfSize;
        else if (isFlooded)
            best = oldestBusy;
        else if (isPinned)
            return {};
    }
    if (best == entries_.end())
        return {};
    Entry taken = std::move(*best);
    entries_.erase(best);
    return taken;
}

Buffer BufferPool::allocate(size_t bytes, size_t outgrownBytes) {
    // The allocation may be rounded up, but a later call must get only the bytes that were zeroed.
    if (memory_ == Memory::zeroed)
        return {device_.allocateFilled(std::vector<uchar>(bytes)).buffer.owner, bytes};
    // Sizes that creep upward would otherwise allocate on every call.
    size_t roomy = std::max(bytes, outgrownBytes + outgrownBytes / 8);
    if (memory_ == Memory::pinnedHost)
        roomy = size_t{2} << std::ilogb(std::max<size_t>(bytes, 2) - 1);
    return device_.allocate(memory_, bytes, roomy);
}

Buffer BufferPool::take(size_t bytes, QueueHandle queue) {
    Entry entry = removeBestFor(bytes, queue);
    // Even on the same handle: a destroyed stream's work goes on, and a new stream can get its address.
    if (entry.fence && memory_ != Memory::pinnedHost)
        entry.fence->holdBack(queue);
    else if (entry.fence)
        entry.fence->wait();
    if (entry.buffer.owner && entry.buffer.bytes >= bytes)
        return entry.buffer;
    const size_t outgrownBytes = std::exchange(entry.buffer, {}).bytes;
    return allocate(bytes, outgrownBytes);
}

void BufferPool::giveBack(std::vector<Buffer> buffers, QueueHandle queue,
                          const std::shared_ptr<Fence>& fence) {
    const std::lock_guard lock(mutex_);
    for (Buffer& buffer : buffers)
        entries_.push_back({std::move(buffer), queue, fence});
}

void BufferPool::clear() {
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : entries_)
        if (entry.fence)
            entry.fence->wait();
    entries_.clear();
}

} // namespace cv::gpufeat::impl
