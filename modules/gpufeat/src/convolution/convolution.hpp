#pragma once

#include "convolution/tiling.hpp"

#include <opencv2/gpufeat/convolution.hpp>

namespace cv::gpufeat::impl {

enum class ConvolutionPath { quickest, direct, fft };

struct ConvolutionOptions {
    bool correlates = false;
    bool sameSize = false;
    /// A device without an FFT always sums directly.
    ConvolutionPath path = ConvolutionPath::quickest;
    TilingLimits limits = {};
};

/// `queue` is null for a blocking call.
CV_EXPORTS void runConvolution(InputArray image, InputArray templ, OutputArray result,
                               const ConvolutionOptions& options, const Queue* queue);

} // namespace cv::gpufeat::impl
