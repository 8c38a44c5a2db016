#include "runtime/buffer_pool.hpp"

#include "runtime/device.hpp"

namespace cv::gpufeat::impl {
namespace {

// A caller that enqueues faster than the device works is slowed down once this much is in flight.
constexpr size_t maxBusyBuffers = 256;
constexpr size_t maxBusyPinnedBytes = size_t{256} << 20;

/// The smallest buffer that fits is best; failing that, the largest, which is then replaced.
bool suitsBetter(size_t candidate, size_t best, size_t wanted) {
    return best >= wanted ? candidate >= wanted && candidate < best : candidate > best;
}

} // namespace

BufferPool::Entry BufferPool::removeBestFor(size_t bytes, QueueHandle queue) {
    const std::lock_guard lock(mutex_);
    auto best = entries_.end();
    auto oldestBusy = entries_.end();
    size_t busyBuffers = 0;
    size_t busyBytes = 0;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        const bool mustBeIdle = memory_ == Memory::pinnedHost || entry->queue != queue;
        if (mustBeIdle && entry->fence && entry->fence->reached())
            entry->fence.reset();
        if (mustBeIdle && entry->fence) {
            if (busyBuffers++ == 0)
                oldestBusy = entry;
            busyBytes += entry->buffer.bytes;
        } else if (best == entries_.end() || suitsBetter(entry->buffer.bytes, best->buffer.bytes, bytes)) {
            best = entry;
        }
    }
    const bool tooBusy =
        busyBuffers >= maxBusyBuffers || (memory_ == Memory::pinnedHost && busyBytes >= maxBusyPinnedBytes);
    if (tooBusy && (best == entries_.end() || best->buffer.bytes < bytes))
        best = oldestBusy;
    if (best == entries_.end())
        return {};
    Entry taken = std::move(*best);
    entries_.erase(best);
    return taken;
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
    // Sizes that creep upward would otherwise allocate on every call.
    const size_t grown = std::max(bytes, entry.buffer.bytes + entry.buffer.bytes / 8);
    entry.buffer = {};
    return memory_ == Memory::counted ? device_.allocateFilled(std::vector<uchar>(grown))
                                      : device_.allocate(memory_, grown);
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
