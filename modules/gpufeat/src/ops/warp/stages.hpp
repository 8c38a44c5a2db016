#pragma once

#include "ops/warp/kernels/warp.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// A checked image and how to read between and beyond its pixels.
class Resampler {
public:
    Resampler(InputArray source, int interpolation, int border);

    const Array& source() const { return source_; }
    /// Whether pixels from beyond the image keep what the target holds.
    bool isTransparent() const { return border_ == BORDER_TRANSPARENT; }
    /// @param mask Its buffer may be null.
    void enqueue(Job& job, Mapping mapping, DeviceRows target, DeviceRows mask) const;

private:
    Array source_;
    int interpolation_;
    int border_;
};

void enqueueMaps(Job& job, Mapping mapping, DeviceRows xMap, DeviceRows yMap);

} // namespace cv::gpufeat::impl
