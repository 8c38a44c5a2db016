#pragma once

#include "runtime/fft_transform.hpp"

namespace cv::gpufeat::impl {

/// Tests lower these, to reach every path with small images and one size of transform.
struct TilingLimits {
    int longestSide = maxFftLength;
    /// A batch's planes and spectra then take 32 MiB, which stays in an H100's cache.
    int batchFloats = 1 << 22;
};

/// How a correlation goes through FFTs: each piece of the weights with each batch of tiles.
struct Tiling {
    Tiling(Size result, Size weights, int channels, TilingLimits limits);

    Size piece;
    Size plane;
    Size tiles;
    int tilesInBatch = 0;
    /// Floats that go through a transform and back.
    double work = 0;
};

} // namespace cv::gpufeat::impl
