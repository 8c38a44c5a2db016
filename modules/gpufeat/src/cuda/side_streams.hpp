#pragma once

#include "cuda/cuda_fence.hpp"
#include "runtime/device.hpp"

#include <array>

namespace cv::gpufeat::impl {

/// Streams of high priority, for short launches that run beside a long one.
class SideStreams {
public:
    /// Only one that is idle or last served `main`, so that no caller's work waits behind another's.
    SideQueue lend(cudaStream_t main) {
        constexpr int highestPriority = -100; // CUDA raises it to the device's limit
        const unsigned long long mainId = idOf(main);
        for (Slot& slot : slots_) {
            std::unique_lock loan(slot.mutex, std::try_to_lock);
            if (!loan)
                continue;
            if (!slot.stream)
                check(cudaStreamCreateWithPriority(&slot.stream, cudaStreamNonBlocking, highestPriority),
                      "create a stream");
            else if (slot.mainId != mainId && failed(cudaStreamQuery(slot.stream)))
                continue;
            slot.mainId = mainId;
            return {slot.stream, std::move(loan)};
        }
        return {};
    }

private:
    struct Slot {
        std::mutex mutex;
        cudaStream_t stream = nullptr;
        unsigned long long mainId = 0;
    };
    std::array<Slot, 4> slots_;
};

} // namespace cv::gpufeat::impl
