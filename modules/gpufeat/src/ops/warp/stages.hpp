#pragma once

#include "ops/warp/kernels/warp.h"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

/// The buffers of a Mapping's maps.
struct MapBuffers {
    DeviceBytes first;
    DeviceBytes second;
};

/// A checked image and how to read between and beyond its pixels.
class Resampler {
public:
    /// What the caller knows the arguments as.
    struct Names {
        const char* interpolation;
        const char* border;
    };

    Resampler(Array source, int interpolation, int border, const Scalar& fill = {},
              Names names = {"interp_mode", "border_mode"});

    const Array& source() const { return source_; }
    int interpolation() const { return interpolation_; }
    /// Where the pixels go. Under a transparent border, those from beyond the image keep their values.
    DeviceRows outputOf(Call& call, OutputArray dst, Size size) const;
    /// @param mask Its buffer may be null.
    void enqueue(Job& job, Mapping mapping, DeviceRows target, DeviceRows mask, MapBuffers maps = {}) const;

private:
    Array source_;
    int interpolation_;
    int border_;
    Scalar fill_;
};

/// See Sampling::innerWidth.
unsigned innerSteps(int length, int pixelsRead, int interpolation);

void enqueueMaps(Job& job, Mapping mapping, DeviceRows xMap, DeviceRows yMap);

} // namespace cv::gpufeat::impl
