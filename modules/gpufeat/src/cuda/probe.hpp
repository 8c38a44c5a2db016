#pragma once

namespace cv::gpufeat::impl {

/// An empty kernel, whose attributes say which of the build's architectures a GPU would run.
const void* probeKernel();

} // namespace cv::gpufeat::impl
