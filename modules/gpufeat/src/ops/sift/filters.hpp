#pragma once

#include "ops/sift/kernels/tensor_blur.h"
#include "ops/sift/scale_space_shape.hpp"

#include <vector>

namespace cv::gpufeat::impl {

/// A blur for reduceSource.
struct Reduction {
    int shift = 0;
    int radius = 0;
    int weights = 0;
    int sampleCount = 0;
};

/// One of OpenCV's own kernels, as ChainParams describes it.
struct ChainLink {
    int radius = 0;
    int reach = 0;
    int weights = 0;
};

/// The filters of a scale space. OpenCV blurs each level from the one before; these are the products of its
/// kernels, so they give the same levels straight from an octave's source.
struct ScaleSpaceFilters {
    /// @param mayUseTensorCores Whether the device can run the kernels that use them.
    ScaleSpaceFilters(const ScaleSpaceShape& shape, bool mayUseTensorCores);

    std::vector<BlurStep> steps;
    std::vector<TensorFilter> tensorSteps; // in their place, for tensor cores
    Range stepsFromLevelZero;
    Range stepsFromImage;
    Reduction toNextOctave;
    Reduction toFirstOctave;      // if that is above 0
    std::vector<ChainLink> chain; // for each level, in place of all those if the shape is chained
    std::vector<float> weights;
};

} // namespace cv::gpufeat::impl
