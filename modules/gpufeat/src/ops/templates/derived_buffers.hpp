#pragma once

#include "runtime/job.hpp"

#include <functional>

namespace cv::gpufeat::impl {

enum class Derived { pixels, mask, terms, bytePlanes, doubleSpectra, pairSpectra };

struct DerivedKey {
    Derived kind;
    /// Whatever else the contents depend on.
    std::array<int, 7> details = {};
};

/// What devices have computed from one template, for any number of threads and queues. It keeps the buffers
/// that were used last.
class DerivedBuffers {
public:
    using Fill = std::function<void(DeviceBytes)>;

    /// A buffer that `fill` has enqueued work for, now or on an earlier call. It lasts as long as the job.
    /// With no `kept` it is the job's scratch memory.
    static DeviceBytes get(DerivedBuffers* kept, Job& job, const DerivedKey& key, size_t bytes,
                           const Fill& fill);

private:
    struct Entry {
        std::shared_ptr<Device> device;
        DerivedKey key;
        Buffer buffer;
        std::shared_ptr<Fence> filled;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_; // most recent first
};

} // namespace cv::gpufeat::impl
