#pragma once

#include <opencv2/gpufeat/device.hpp>

namespace cv::gpufeat::impl {

struct MatcherSettings {
    int norm;
    bool crossCheck;
    Backend backend;
};

} // namespace cv::gpufeat::impl
