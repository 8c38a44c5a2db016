#pragma once

// How tests make a device fail.

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// While one exists, one of the calling thread's allocations, launches, copies or waits fails.
class CV_EXPORTS FailingStep {
public:
    explicit FailingStep(int stepsBefore);
    FailingStep(const FailingStep&) = delete;
    FailingStep& operator=(const FailingStep&) = delete;
    ~FailingStep();

    bool wasReached() const { return stepsLeft_ < 0; }

    /// The runtime calls this before each such step.
    static void passOrThrow();

private:
    int stepsLeft_;
};

/// While one exists, the devices seem to the calling thread to have only that much memory.
class CV_EXPORTS MemoryCap {
public:
    explicit MemoryCap(size_t bytes);
    MemoryCap(const MemoryCap&) = delete;
    MemoryCap& operator=(const MemoryCap&) = delete;
    ~MemoryCap();

    static size_t bytes();
};

} // namespace cv::gpufeat::impl
