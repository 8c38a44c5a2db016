#pragma once

#include <opencv2/gpufeat/device.hpp>

namespace opencv_test {

/// Copies of an image on one back end's device, and a queue there.
struct OnCuda {
    static constexpr cv::gpufeat::Backend backend = cv::gpufeat::BACKEND_CUDA;
    static constexpr const char* name = "cuda";
    std::vector<cv::cuda::GpuMat> images;
    cv::cuda::Stream queue;

    static bool hasContainer() { return cv::cuda::getCudaEnabledDeviceCount() > 0; }
    void add(const cv::Mat& image) { images.emplace_back(image); }
    void wait() { queue.waitForCompletion(); }
};

struct OnOpenCl {
    static constexpr cv::gpufeat::Backend backend = cv::gpufeat::BACKEND_OPENCL;
    static constexpr const char* name = "opencl";
    std::vector<cv::UMat> images;
    cv::ocl::Queue queue = cv::ocl::Queue::getDefault();

    static bool hasContainer() { return cv::ocl::useOpenCL(); }
    void add(const cv::Mat& image) { image.copyTo(images.emplace_back()); }
    void wait() { queue.finish(); }
};

} // namespace opencv_test
