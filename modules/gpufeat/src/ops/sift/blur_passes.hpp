#pragma once

#include "ops/sift/kernels/fused_levels.h"
#include "ops/sift/scale_space_shape.hpp"

#include <vector>

namespace cv::gpufeat::impl {

/// How each level of a scale space is made.
struct BlurPasses {
    BlurPasses(const ScaleSpaceShape& shape, const std::vector<Octave>& octaves, int imagePitch);

    /// Only the first octave has a pass for level 0. The others get theirs from the octave before.
    int indexOf(int octave, int level) const { return octave * shape.topLevel + level; }

    ScaleSpaceShape shape;
    std::vector<BlurPass> all;
    std::vector<float> weights; // for blurAnyLevels
    UsualWeights usualWeights{};
};

} // namespace cv::gpufeat::impl
