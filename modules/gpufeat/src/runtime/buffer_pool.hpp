#pragma once

#include "runtime/buffer.hpp"

#include <mutex>
#include <vector>

namespace cv::gpufeat::impl {

class Device;

/// Lends working memory to calls. A buffer that is too small is replaced, so the pool holds no more than were
/// ever in use at once. Pinned ones stay, because freeing them waits for the whole device.
class BufferPool {
public:
    BufferPool(Device& device, Memory memory) : device_(device), memory_(memory) {}

    /// At least `bytes`, safe for work on `queue`; pinned memory is safe for the host to write at once.
    Buffer take(size_t bytes, QueueHandle queue);
    /// Takes back buffers that `queue` uses until `fence`, which is null if their work is done.
    void giveBack(std::vector<Buffer> buffers, QueueHandle queue, const std::shared_ptr<Fence>& fence);
    void clear();

private:
    struct Entry {
        Buffer buffer;
        QueueHandle queue = nullptr;
        std::shared_ptr<Fence> fence;
    };

    Entry removeBestFor(size_t bytes, QueueHandle queue);
    Buffer allocate(size_t bytes, size_t outgrownBytes);

    Device& device_;
    Memory memory_;
    std::mutex mutex_;
    std::vector<Entry> entries_; // oldest first
};

} // namespace cv::gpufeat::impl
