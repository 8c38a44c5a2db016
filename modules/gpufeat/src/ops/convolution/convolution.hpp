#pragma once

#include <opencv2/gpufeat/convolution.hpp>

namespace cv::gpufeat::impl {

enum class ConvolutionPath { quickest, direct, fft };

struct ConvolutionOptions {
    bool correlates = false;
    bool sameSize = false;
    ConvolutionPath path = ConvolutionPath::quickest;
    /// Tests lower it, to make several batches of a small image.
    size_t memoryBudget = size_t{96} << 20;
};

void runConvolution(InputArray image, InputArray templ, OutputArray result,
                    const ConvolutionOptions& options);

} // namespace cv::gpufeat::impl
