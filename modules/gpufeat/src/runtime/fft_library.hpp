#pragma once

// What cuFFT and clFFT have to offer. Operations use primitives/fourier, which takes any size and layout.

#include "runtime/device.hpp"

#include <tuple>

namespace cv::gpufeat::impl {

/// A half spectrum has the frequencies 0 to n / 2 along the first axis. No transform scales its result.
enum class FftKind { realToHalf, halfToReal, forward, inverse };

/// A batch of transforms. Rows are a step apart, and slices and the batch's items follow without a gap.
struct FftShape {
    FftKind kind = FftKind::forward;
    /// CV_32F or CV_64F.
    int depth = CV_32F;
    /// One to three, along a row first. None is 1.
    std::vector<int> lengths;
    int batch = 1;
    /// In elements of the input and of the output.
    size_t fromStep = 0;
    size_t toStep = 0;

    bool operator==(const FftShape& other) const {
        return std::tie(kind, depth, lengths, batch, fromStep, toStep) ==
               std::tie(other.kind, other.depth, other.lengths, other.batch, other.fromStep, other.toStep);
    }
};

/// A library's plan. It has no working memory of its own, so any threads and queues can use it at once. It
/// may be destroyed with work still queued.
class FftPlan {
public:
    FftPlan() = default;
    FftPlan(const FftPlan&) = delete;
    FftPlan& operator=(const FftPlan&) = delete;
    virtual ~FftPlan() = default;

    virtual size_t workBytes() const = 0;
    /// A transform from a half spectrum may overwrite its input.
    virtual void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) = 0;
};

struct FftLibrary {
    /// Whether it takes several axes at once, rows with gaps, and complex transforms in place. If not, it
    /// gets dense rows alone.
    bool takesAnyLayout;
    bool (*takesLength)(int length, int depth);
    std::unique_ptr<FftPlan> (*plan)(Device& device, const FftShape& shape);
};

/// These load the library on first use, and throw a message that says what to install if it is missing.
FftLibrary loadCufft();
FftLibrary loadClfft();

} // namespace cv::gpufeat::impl
