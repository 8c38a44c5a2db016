#pragma once

#include <cstddef>
#include <memory>

namespace cv::gpufeat::impl {

/// A CUDA device pointer or a cl_mem; for pinned memory, its host address.
using BufferHandle = void*;
/// A cudaStream_t or a cl_command_queue.
using QueueHandle = void*;

/// Zeroed memory is device memory that is zero between calls; see Job::zeroedScratch().
enum class Memory { device, pinnedHost, zeroed };
inline constexpr Memory allMemories[] = {Memory::device, Memory::pinnedHost, Memory::zeroed};

/// Letting device memory go never waits. It is freed behind every fence that Device::mark() has made so far,
/// so queued work may still use it if a fence follows that work; see Job::hold().
struct Buffer {
    std::shared_ptr<void> owner;
    size_t bytes = 0;

    BufferHandle handle() const { return owner.get(); }
};

/// A point in a queue.
class Fence {
public:
    Fence() = default;
    Fence(const Fence&) = delete;
    Fence& operator=(const Fence&) = delete;
    virtual ~Fence() = default;

    virtual bool reached() = 0;
    /// Blocks the host.
    virtual void wait() = 0;
    /// Makes later work on `queue` wait; the host goes on.
    virtual void holdBack(QueueHandle queue) = 0;
};

} // namespace cv::gpufeat::impl
