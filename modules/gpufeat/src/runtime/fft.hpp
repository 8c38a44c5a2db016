#pragma once

#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// A quick length of at least that much. There are few of them, because each costs a plan, and on OpenCL a
/// compilation: a power of two from 64 to 512, and above that at most a third more than asked.
CV_EXPORTS int goodFftLength(int atLeast);

/// Two-dimensional transforms on a job's queue, for a device that hasFft(). They share one work area.
/// A buffer holds its planes from its first byte, with no gaps between rows or planes.
class CV_EXPORTS Fft {
public:
    explicit Fft(Job& job) : job_(job) {}

    void forward(FftShape shape, BufferHandle planes, BufferHandle spectra);
    /// Spoils `spectra`. It does not scale, so a round trip multiplies by a plane's area.
    void inverse(FftShape shape, BufferHandle spectra, BufferHandle planes);

private:
    void run(FftShape shape, FftDirection direction, BufferHandle from, BufferHandle to);

    Job& job_;
    BufferHandle workArea_ = nullptr;
    size_t workBytes_ = 0;
};

} // namespace cv::gpufeat::impl
