#pragma once

// What a back end's FFT library gives the runtime. Families use runtime/fft.hpp.

#include "runtime/buffer.hpp"

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// NVIDIA's driver has stalled in a run of clFFT at 1920, 2560, 3072 and 4096, so check any new length there
/// with FftLarge. Longer doubles would also give a plan buffers of its own, which no two queues could share.
constexpr int maxFftLength = 2048;

/// Planes of floats, each side a goodFftLength() up to maxFftLength, or of doubles up to
/// Device::longestDoubleFft(). Larger data goes in tiles.
struct FftShape {
    Size size;
    int planes = 1;
    bool hasDoubles = false;

    /// In complex numbers, the real part first. The other columns follow by symmetry.
    Size spectrumSize() const { return {size.width / 2 + 1, size.height}; }
    size_t numberBytes() const { return hasDoubles ? sizeof(double) : sizeof(float); }
    size_t planesBytes() const { return numberBytes() * size.width * size.height * planes; }
    size_t spectraBytes() const { return 2 * numberBytes() * spectrumSize().width * size.height * planes; }

    bool operator==(const FftShape& other) const {
        return size == other.size && planes == other.planes && hasDoubles == other.hasDoubles;
    }
};

enum class FftDirection { forward, inverse };

/// One shape in one direction. Any thread may run it, and it may be destroyed with work still queued.
class FftTransform {
public:
    FftTransform() = default;
    FftTransform(const FftTransform&) = delete;
    FftTransform& operator=(const FftTransform&) = delete;
    virtual ~FftTransform() = default;

    virtual size_t workBytes() const = 0;
    /// Whether an inverse ignores `to`, and leaves each row at the start of its spectrum's row.
    virtual bool isInPlace() const { return false; }
    virtual void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) = 0;
};

} // namespace cv::gpufeat::impl
