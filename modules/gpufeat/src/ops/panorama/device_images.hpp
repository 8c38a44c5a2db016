#pragma once

#include "runtime/array.hpp"

#include <opencv2/gpufeat/panorama.hpp>

namespace cv::gpufeat {

struct DeviceImages::Held {
    std::shared_ptr<impl::Device> device;
    /// The caller's, or their copies.
    std::vector<impl::Array> images;
    std::vector<impl::Buffer> copies;
};

} // namespace cv::gpufeat
