#pragma once

#include "runtime/device_choice.hpp"

#include <opencv2/gpufeat/template_matcher.hpp>

namespace opencv_test {

/// Without an FFT library a device refuses that path for some templates, so there it chooses for itself.
inline cv::gpufeat::ScorePath fftPathIfWhole() {
    using namespace cv::gpufeat;
    return impl::chooseTarget(BACKEND_AUTO, impl::Residence::host).device->hasFft() ? SCORE_PATH_FFT
                                                                                    : SCORE_PATH_AUTO;
}

} // namespace opencv_test
