#pragma once

#include "cuda/api.hpp"
#include "runtime/buffer.hpp"

#include <atomic>
#include <mutex>
#include <vector>

namespace cv::gpufeat::impl {

inline cudaStream_t streamOf(QueueHandle queue) { return static_cast<cudaStream_t>(queue); }

/// Unlike its address, this is never given to another stream.
inline unsigned long long idOf(cudaStream_t stream) {
    unsigned long long id = 0;
    check(cudaStreamGetId(stream, &id), "identify a stream");
    return id;
}

/// Tells the current context from any other, such as the one before a cudaDeviceReset().
inline unsigned long long currentContextId() { return idOf(cudaStreamLegacy); }

/// Making an event and destroying it would add much to a short call. One can be recorded again at any time:
/// that does not affect the streams that were told to wait for it.
class SpareEvents {
public:
    struct GiveBack {
        SpareEvents* to;
        void operator()(cudaEvent_t event) const {
            const std::lock_guard lock(to->mutex_);
            to->events_.push_back(event);
        }
    };
    using Event = std::unique_ptr<CUevent_st, GiveBack>;

    Event take() {
        const std::lock_guard lock(mutex_);
        cudaEvent_t event = nullptr;
        if (events_.empty()) {
            check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
        } else {
            event = events_.back();
            events_.pop_back();
        }
        return {event, {this}};
    }

private:
    std::mutex mutex_;
    std::vector<cudaEvent_t> events_;
};

class CudaFence final : public Fence {
public:
    CudaFence(int ordinal, cudaStream_t stream, SpareEvents::Event event)
        : ordinal_(ordinal), streamId_(idOf(stream)), event_(std::move(event)) {
        check(cudaEventRecord(event_.get(), stream), "record an event");
    }

    unsigned long long streamId() const { return streamId_; }

    bool reached() override {
        const OutsideCaptures outside;
        if (!reached_ && !failed(cudaEventQuery(event_.get())))
            reached_ = true;
        return reached_;
    }

    void wait() override {
        const OutsideCaptures outside;
        check(cudaEventSynchronize(event_.get()), "wait for an event");
    }

    void holdBack(QueueHandle queue) override {
        const CurrentDevice current(ordinal_);
        if (!reached_ && idOf(streamOf(queue)) != streamId_)
            check(cudaStreamWaitEvent(streamOf(queue), event_.get()), "order two streams");
    }

private:
    int ordinal_;
    unsigned long long streamId_;
    SpareEvents::Event event_;
    std::atomic<bool> reached_{false};
};

} // namespace cv::gpufeat::impl
