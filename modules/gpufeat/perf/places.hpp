#pragma once

#include "support/trial.hpp"

namespace opencv_test {

/// A copy in another container. That of a view is the same view of a copy of its parent.
template <class Container>
Container placedAs(const cv::Mat& image) {
    if (!image.isSubmatrix())
        return copyAs(Container(), image);
    cv::Size whole;
    cv::Point offset;
    image.locateROI(whole, offset);
    cv::Mat parent = image;
    parent.adjustROI(whole.height, whole.height, whole.width, whole.width);
    return copyAs(Container(), parent)(cv::Rect(offset, image.size()));
}

/// Copies of an image on one back end's device, and a queue there.
struct OnCuda {
    static constexpr cv::gpufeat::Backend backend = cv::gpufeat::BACKEND_CUDA;
    static constexpr const char* name = "cuda";
    std::vector<cv::cuda::GpuMat> images;
    cv::cuda::Stream queue;

    static bool hasContainer() { return cv::cuda::getCudaEnabledDeviceCount() > 0; }
    void add(const cv::Mat& image) { images.push_back(placedAs<cv::cuda::GpuMat>(image)); }
    void wait() { queue.waitForCompletion(); }
};

struct OnOpenCl {
    static constexpr cv::gpufeat::Backend backend = cv::gpufeat::BACKEND_OPENCL;
    static constexpr const char* name = "opencl";
    std::vector<cv::UMat> images;
    cv::ocl::Queue queue = cv::ocl::Queue::getDefault();

    static bool hasContainer() { return cv::ocl::useOpenCL(); }
    void add(const cv::Mat& image) { images.push_back(placedAs<cv::UMat>(image)); }
    void wait() { queue.finish(); }
};

} // namespace opencv_test
